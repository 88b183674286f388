package org.jshmem.launcher.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gives all PEs one locale, in which they can name any file. */
public final class PeLocale {
    private PeLocale() {}

    public static boolean isVariable(String name) {
        return name.equals("LANG") || name.equals("LANGUAGE") || name.startsWith("LC_");
    }

    /** The flags that give a JVM this one's default locale, whichever locales its host has installed. */
    public static List<String> jvmFlags() {
        Locale display = Locale.getDefault(Locale.Category.DISPLAY);
        Locale format = Locale.getDefault(Locale.Category.FORMAT);
        List<String> general =
                List.of("-Duser.language=" + display.getLanguage(), "-Duser.country=" + display.getCountry());
        return display.equals(format)
                ? general
                : List.of(
                        general.getFirst(),
                        general.getLast(),
                        "-Duser.language.format=" + format.getLanguage(),
                        "-Duser.country.format=" + format.getCountry());
    }

    /** Whether these variables leave a JVM on this host with ASCII: they name the C locale, or one that it lacks. */
    static boolean isAscii(Map<String, String> variables) {
        ProcessBuilder builder = new ProcessBuilder("locale", "charmap").redirectErrorStream(true);
        builder.environment().keySet().removeIf(PeLocale::isVariable);
        builder.environment().putAll(variables);
        try (InputStream output = builder.start().getInputStream()) {
            String answer = new String(output.readAllBytes(), ISO_8859_1);
            // The second is from "Cannot set LC_ALL to default locale".
            return answer.contains("ANSI_X3") || answer.contains("LC_ALL");
        } catch (IOException e) {
            // Systems without the command, such as Alpine, always use UTF-8.
            return false;
        }
    }
}

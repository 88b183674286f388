package org.jshmem.launcher.node;

import java.util.List;
import java.util.Locale;

/** Gives all PEs the launcher's locale. */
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
}

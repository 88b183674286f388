package org.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.VectorModule;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;
import org.jshmem.spml.TransportComponent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "info",
        description = "List each setting with its value, origin and help, and this host's RDMA providers.",
        footer = {"%nExample:", "  jshmem info spml -Dspml=tcp"})
final class InfoCommand implements Runnable {
    private enum InfoFormat {
        TEXT,
        TSV,
        MARKDOWN
    }

    @Mixin
    private SettingOptions options = new SettingOptions();

    @Option(
            names = "--format",
            paramLabel = "FORM",
            description = "text (the default), tsv (name, value, origin, help), or markdown (the reference page).")
    private InfoFormat format = InfoFormat.TEXT;

    @Parameters(paramLabel = "WORD", description = "List only the settings whose names contain one of these.")
    private List<String> words = new ArrayList<>();

    @Override
    public void run() {
        Settings settings = options.load();
        List<Setting<?>> chosen = choose(settings.all());
        switch (format) {
            case TEXT -> System.out.print(text(settings, chosen));
            case TSV -> System.out.print(tsv(settings, chosen));
            // A page is UTF-8 whatever the terminal's encoding is.
            case MARKDOWN ->
                System.out.writeBytes(SettingsReference.markdown(chosen).getBytes(UTF_8));
        }
    }

    private List<Setting<?>> choose(List<Setting<?>> all) {
        List<String> names = all.stream().map(Setting::name).toList();
        List<String> parts =
                words.stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
        for (String part : parts) {
            if (names.stream().noneMatch(name -> name.contains(part))) {
                throw Fault.badInput(
                        "No setting's name contains '" + TextFile.excerpt(part) + "'." + Spelling.suggest(part, names));
            }
        }
        return all.stream()
                .filter(setting -> parts.isEmpty() || parts.stream().anyMatch(setting.name()::contains))
                .toList();
    }

    private static String text(Settings settings, List<Setting<?>> chosen) {
        StringBuilder text = new StringBuilder("JSHMEM " + Installation.version() + " on Java " + Runtime.version()
                + " (" + System.getProperty("java.home") + ")\n");
        text.append(
                VectorModule.isGiven(settings)
                        ? "Kernels: vector ('jshmem run' gives the PEs " + VectorModule.NAME + ")\n"
                        : "Kernels: plain ('jshmem run' does not give the PEs the Vector API)\n");
        for (TransportComponent transport : ServiceLoader.load(TransportComponent.class)) {
            // Asking may load a native library, so only those whose settings are listed are asked.
            if (chosen.stream().anyMatch(setting -> setting.name().startsWith("spml_" + transport.name()))) {
                transport.describeHost(settings).ifPresent(line -> text.append(line + "\n"));
            }
        }
        for (Setting<?> setting : chosen) {
            String value = settings.text(setting);
            text.append("\n%s = %s  (%s)\n    %s\n"
                    .formatted(
                            setting.name(),
                            value.isEmpty() ? "\"\"" : value,
                            settings.origin(setting),
                            setting.help()));
        }
        return text.toString();
    }

    private static String tsv(Settings settings, List<Setting<?>> chosen) {
        StringBuilder text = new StringBuilder();
        for (Setting<?> setting : chosen) {
            String value = settings.text(setting).replaceAll("\\p{Cntrl}", " ");
            text.append(String.join("\t", setting.name(), value, settings.origin(setting), setting.help()));
            text.append('\n');
        }
        return text.toString();
    }
}

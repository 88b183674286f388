package org.jshmem.launcher;

import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Help that lists {@code --map-by} but not {@code -map-by}: Open MPI's options all take one dash too. */
final class BriefHelp extends Help {
    BriefHelp(CommandSpec spec, ColorScheme colours) {
        super(spec, colours);
    }

    @Override
    public IOptionRenderer createDefaultOptionRenderer() {
        IOptionRenderer renderer = super.createDefaultOptionRenderer();
        return (option, labels, colours) -> renderer.render(withoutOneDashNames(option), labels, colours);
    }

    private static OptionSpec withoutOneDashNames(OptionSpec option) {
        List<String> names = Arrays.asList(option.names());
        return option.toBuilder()
                .names(names.stream()
                        .filter(name -> name.equals("-np") || !names.contains("-" + name))
                        .toArray(String[]::new))
                .build();
    }
}

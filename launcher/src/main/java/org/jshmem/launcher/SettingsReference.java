package org.jshmem.launcher;

import java.util.List;
import org.jshmem.mca.Setting;

/** Writes docs/settings.md. */
final class SettingsReference {
    private static final String INTRODUCTION = """
            # Settings

            A setting has one name everywhere, which is Open MPI's where it has one. Its sources, strongest first:

            | Source | Example |
            |---|---|
            | The builder | `Shmem.builder().set("spml", "tcp")` |
            | The command line | `-Dspml=tcp`, or `--mca spml tcp` under `jshmem run` |
            | The variable `JSHMEM_<NAME>` | `JSHMEM_SPML=tcp` |
            | The file `~/.jshmem/mca-params.conf` | `spml = tcp`, one per line |
            | The default | In the tables below |

            A bad value, or an unknown name under one of the prefixes below, stops the job and suggests the nearest valid
            one. `jshmem info` shows the values in force and where each came from. `jshmem run` hands the settings of its
            own host to all others.

            In the file, which may hold 1 MiB, a comment (`#`, `//` or `/* */`) has lines of its own: a value is the whole
            rest of its line.

            Numbers take `k`, `m` and `g` (powers of 1024); `0x` in front means hexadecimal, and `0` octal. Times are
            seconds, or take `ms`, `s`, `m` or `h`. Flags are `true` or `false` (also `1`, `0`, `yes`, `no`). A list of
            components to avoid may name some that JSHMEM lacks. A job whose PEs disagree on a setting marked † is stopped
            at start-up.

            This page is generated: `bin/jshmem info --format markdown > docs/settings.md`.
            """;

    private SettingsReference() {}

    /** Takes the settings in order of name. */
    static String markdown(List<Setting<?>> settings) {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        String section = "";
        for (Setting<?> setting : settings) {
            String prefix = setting.name().split("_")[0];
            if (!prefix.equals(section)) {
                section = prefix;
                page.append("\n## " + prefix + "\n\n| Setting | Default | Meaning |\n|---|---|---|\n");
            }
            page.append("| `" + setting.name() + "`" + (setting.uniform() ? " †" : "") + " | ");
            page.append(setting.defaultText().isEmpty() ? "empty" : "`" + setting.defaultText() + "`");
            page.append(" | " + setting.help().replaceAll("[|<*]", "\\\\$0"));
            if (!setting.variables().isEmpty()) {
                page.append(" Also read from `" + String.join("`, `", setting.variables()) + "`.");
            }
            page.append(" |\n");
        }
        return page.toString();
    }
}

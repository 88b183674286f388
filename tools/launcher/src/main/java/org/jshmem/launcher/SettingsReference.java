package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Setting;

/** Writes docs/reference/settings.md. */
final class SettingsReference {
    private static final String INTRODUCTION = """
            # Settings

            A setting changes how JSHMEM works, without a change to your program. This one makes PEs talk over TCP, even on
            one host:

            ```sh
            jshmem run -n 4 -Dspml=tcp App.java
            jshmem info spml    # shows the values in force, and where each came from
            ```

            A setting has the same name everywhere, which is Open MPI's name where it has one. You can give it in these
            places, and an earlier one wins over a later one:

            | Place | Example |
            |---|---|
            | The builder | `Shmem.builder().set("spml", "tcp")` |
            | The command line | `-Dspml=tcp`, or `--mca spml tcp` under `jshmem run` |
            | The variable `JSHMEM_<NAME>` | `JSHMEM_SPML=tcp` |
            | The file `~/.jshmem/mca-params.conf` | `spml = tcp`, one on each line |
            | The default | In the tables below |

            `jshmem run` hands the settings of its own host to all others. If the PEs of a job disagree on a setting marked
            †, the job is stopped at start-up.

            A bad value stops the job. So does an unknown name that starts like those below, and the message suggests the
            nearest valid one. The exceptions are names from Open MPI, in the file and after
            [`--mca`](command-line.md#options).

            ## Writing values

            - A number may end in `k`, `m` or `g`, which are powers of 1024. `0x` in front means hexadecimal, and `0` octal.
            - A time is in seconds, or ends in `ms`, `s`, `m` or `h`.
            - A flag is `true` or `false`. `1`, `0`, `yes` and `no` work too.
            - A value may start with `~/`, which stands for your home folder.
            - A list of components to avoid may name some that JSHMEM lacks.

            ## The settings file

            A line reads `name = value` or `--mca name value`. The value is the whole rest of the line, and may stand in
            single or double quotes. So a comment (`#`, `//` or `/* */`) needs lines of its own.

            `$NAME` and `${NAME}` are replaced by that variable, if it is set, in two cases: in a setting whose name ends in
            `_dir`, `_file` or `_filename`, and in a value that starts with `$HOME/`.

            The file may be a copy of your site's file for Open MPI. Lines for what JSHMEM lacks are skipped, and PE 0 names
            them in one warning. Open MPI's own components are dropped from the values of `coll`, `spml` and `plm`. Of
            alternatives such as `plm_rsh_agent = ssh : rsh`, the first is used. A name that is a letter or two from one of
            JSHMEM's still stops the job, and so does an unknown name that starts with `bootstrap_`, `monitoring_`,
            `spml_ofi_`, `spml_shm_` or `spml_tcp_`.

            The file may hold 1 MiB, 65,536 characters in a line, and 1000 skipped names.

            This page is generated: `bin/jshmem info --format markdown > docs/reference/settings.md`.
            """;

    private SettingsReference() {}

    /** Takes the settings in order of name. */
    static String markdown(List<Setting<?>> settings) {
        // Settings that mean the same, as those of each collective's algorithm do, share a row.
        Map<String, List<Setting<?>>> rows = new LinkedHashMap<>();
        for (Setting<?> setting : settings) {
            rows.computeIfAbsent(description(setting), _ -> new ArrayList<>()).add(setting);
        }
        StringBuilder page = new StringBuilder(INTRODUCTION);
        String section = "";
        for (List<Setting<?>> row : rows.values()) {
            Setting<?> first = row.getFirst();
            String prefix = first.name().split("_")[0];
            if (!prefix.equals(section)) {
                section = prefix;
                page.append("\n## " + prefix + "\n\n| Setting | Default | Meaning |\n|---|---|---|\n");
            }
            List<String> names =
                    row.stream().map(setting -> "`" + setting.name() + "`").toList();
            page.append("| " + String.join(", ", names) + description(first) + " |\n");
        }
        return page.toString();
    }

    /** All of a row but the setting's name. */
    private static String description(Setting<?> setting) {
        String text = (setting.uniform() ? " †" : "") + " | "
                + (setting.defaultText().isEmpty() ? "empty" : "`" + setting.defaultText() + "`")
                + " | " + setting.help().replaceAll("[|<*]", "\\\\$0");
        return setting.variables().isEmpty()
                ? text
                : text + " Also read from `" + String.join("`, `", setting.variables()) + "`.";
    }
}

package org.jshmem.bootstrap.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** How {@code jshmem run} starts and stops processes. Declared here so that PEs know these names too. */
public final class LauncherSettings implements SettingGroup {
    /** What starts the helpers on other hosts. */
    public enum HelperStarter {
        AUTO,
        RSH,
        SLURM,
        LOCAL
    }

    public static final Setting<HelperStarter> STARTER = Setting.choice(
            "plm",
            HelperStarter.AUTO,
            "How other hosts are reached: rsh, slurm, local (each is a pretend host on this machine), or auto (srun, qrsh or blaunch in an allocation, unless plm_rsh_agent is set).");
    public static final Setting<List<String>> RSH_AGENT = Setting.of(
            "plm_rsh_agent",
            "ssh",
            LauncherSettings::command,
            "The command, with any options, that is given a host and a shell command to run there.");
    public static final Setting<List<String>> RSH_ARGS =
            Setting.of("plm_rsh_args", "", LauncherSettings::words, "More options for plm_rsh_agent.");
    public static final Setting<Integer> START_WINDOW = Setting.integer(
            "plm_rsh_num_concurrent", 32, 1, 65_536, "How many hosts' helpers may be starting at the same time.");
    public static final Setting<List<String>> SLURM_ARGS = Setting.of(
            "plm_slurm_args", "", LauncherSettings::words, "More options for the srun that starts each helper.");
    public static final Setting<String> LAUNCH_AGENT = Setting.text(
            "plm_launch_agent", "", "The path of bin/jshmem on other hosts. Empty means the same path as here.");
    public static final Setting<Duration> TIMEOUT = Setting.duration(
            "plm_timeout",
            "60s",
            "How long another host's helper may be silent, at its start or later; 0 is for ever.");
    public static final Setting<Duration> SIGKILL_TIMEOUT = Setting.duration(
            "plm_sigkill_timeout", "1s", "How long a PE has, after a signal to end, before it is killed.");

    public LauncherSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(STARTER, RSH_AGENT, RSH_ARGS, START_WINDOW, SLURM_ARGS, LAUNCH_AGENT, TIMEOUT, SIGKILL_TIMEOUT);
    }

    private static List<String> command(String text) {
        List<String> words = words(text);
        if (words.isEmpty()) {
            throw new IllegalArgumentException("expected a command such as ssh");
        }
        return words;
    }

    /** Splits at white space outside quotes. No shell sees the text. */
    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        for (char c : (text + " ").toCharArray()) {
            if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (quote != 0 || !Character.isWhitespace(c)) {
                word.append(c);
            } else if (!word.isEmpty()) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException("expected a closing " + quote);
        }
        return List.copyOf(words);
    }
}

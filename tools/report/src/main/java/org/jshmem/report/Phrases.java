package org.jshmem.report;

import java.util.Locale;
import java.util.stream.IntStream;
import org.jshmem.mca.text.TextFile;
import org.jshmem.monitoring.profile.RankList;

/** Numbers and names as a sentence has them. */
final class Phrases {
    private Phrases() {}

    static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** "1 host", "3 hosts". */
    static String counted(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Never 100% for less than all. */
    static String percent(long part, long whole) {
        return (whole <= 0 ? 0 : Math.min(Math.round(100.0 * part / whole), part < whole ? 99 : Long.MAX_VALUE)) + "%";
    }

    static String time(long nanos) {
        String[] units = {"ns", "us", "ms", "s"};
        int unit = 0;
        double value = (double) nanos;
        while (value >= 999.5 && unit < units.length - 1) {
            value /= 1000;
            unit++;
        }
        return String.format(Locale.ROOT, value < 9.95 && unit > 0 ? "%.1f %s" : "%.0f %s", value, units[unit]);
    }

    /** "PE 3", "PEs 0-2,7". */
    static String pes(IntStream ranks) {
        int[] sorted = ranks.sorted().toArray();
        return (sorted.length == 1 ? "PE " : "PEs ") + TextFile.excerpt(RankList.format(sorted));
    }

    /** Ends text from a PE with one full stop. */
    static String sentenceEnd(String text) {
        return text.endsWith(".") ? text : text + ".";
    }

    /** Text that cannot steer a terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}

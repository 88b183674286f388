package org.jshmem.collectives.rules;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/** The numbers of a classic rules file, in order. As in Open MPI, comments and words between them are skipped. */
final class ClassicRulesTokens {
    private static final Pattern VERSION = Pattern.compile("rule-file-version-(.*)", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMERIC = Pattern.compile("[-+.]?\\d");
    private static final Pattern WHOLE = Pattern.compile("0[xX]\\p{XDigit}+|0[0-7]*|[1-9]\\d*");
    private static final Pattern WORD = Pattern.compile("\n|#[^\n]*|[^\\s,;:=()\"#]+");

    private final TextFile file;
    private final Matcher words;
    private int version = 1;
    private boolean started;

    /** The number that comes next; null at the end of the file. */
    private @Nullable String ahead;

    private int aheadLine = 1;
    private int line = 1;

    ClassicRulesTokens(TextFile file) {
        this.file = file;
        this.words = WORD.matcher(file.text());
        lookAhead();
    }

    int version() {
        return version;
    }

    /** Whether the next number is on the line of the last. */
    boolean lineContinues() {
        return ahead != null && aheadLine == line;
    }

    /** The next number, given what it should be, such as "a team size". */
    long next(String what, long max) {
        if (ahead == null) {
            throw fault("the file ends where " + what + " should follow. Add it, or lower the count before it.");
        }
        String text = ahead;
        line = aheadLine;
        started = true;
        lookAhead();
        try {
            long value = WHOLE.matcher(text).matches() ? Long.decode(text) : -1;
            if (value >= 0 && value <= max) {
                return value;
            }
        } catch (NumberFormatException tooLong) {
            throw refuse(what, max, text);
        }
        throw refuse(what, max, text);
    }

    /** Throws if numbers are left over. */
    void requireEnd() {
        if (ahead != null) {
            throw file.fault(
                    aheadLine,
                    "'" + TextFile.excerpt(ahead) + "' follows the last rule. Raise the count of"
                            + " rules, team sizes or collectives that should cover it, or remove it.");
        }
    }

    /** The line of the last number. */
    int line() {
        return line;
    }

    Fault fault(String problem) {
        return file.fault(line(), problem);
    }

    private Fault refuse(String what, long max, String text) {
        String range = max == Long.MAX_VALUE ? "0 or more" : "from 0 to " + max;
        return fault(
                "expected " + what + ", a whole number " + range + ", but found '" + TextFile.excerpt(text) + "'.");
    }

    private void lookAhead() {
        ahead = null;
        while (ahead == null && words.find()) {
            String word = words.group();
            Matcher header = VERSION.matcher(word);
            if (word.equals("\n")) {
                aheadLine++;
            } else if (header.matches()) {
                readVersion(header.group(1));
            } else if (NUMERIC.matcher(word).lookingAt()) {
                ahead = word;
            }
        }
    }

    private void readVersion(String text) {
        if (started || !(text.equals("1") || text.equals("2"))) {
            throw file.fault(
                    aheadLine, "expected rule-file-version-1 or rule-file-version-2, before the first number.");
        }
        version = Integer.parseInt(text);
    }
}

package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.Fault;
import org.jshmem.mca.TextFile;

/** The numbers of a classic rules file, in order. As in Open MPI, comments and words between them are skipped. */
final class Numbers {
    private static final Pattern VERSION = Pattern.compile("rule-file-version-(.*)", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMERIC = Pattern.compile("[-+.]?\\d");
    private static final Pattern WHOLE = Pattern.compile("0[xX]\\p{XDigit}+|0[0-7]*|[1-9]\\d*");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,;:=()\"]+");

    private record Token(String text, int line) {}

    private final TextFile file;
    private final List<Token> tokens = new ArrayList<>();
    private int version = 1;
    private int next;

    Numbers(TextFile file) {
        this.file = file;
        for (TextFile.Line line : file.lines()) {
            for (String word : SEPARATORS.split(line.text().split("#", 2)[0])) {
                Matcher header = VERSION.matcher(word);
                if (header.matches()) {
                    readVersion(header.group(1), line.number());
                } else if (NUMERIC.matcher(word).lookingAt()) {
                    tokens.add(new Token(word, line.number()));
                }
            }
        }
    }

    int version() {
        return version;
    }

    boolean hasNext() {
        return next < tokens.size();
    }

    /** Whether the next number is on the line of the last. */
    boolean lineContinues() {
        return hasNext() && tokens.get(next).line() == line();
    }

    /** The next number, given what it should be, such as "a team size". */
    long next(String what, long max) {
        if (!hasNext()) {
            throw fault("the file ends where " + what + " should follow. Add it, or lower the count before it.");
        }
        String text = tokens.get(next++).text();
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
        if (hasNext()) {
            String extra = TextFile.excerpt(tokens.get(next++).text());
            throw fault("'" + extra + "' follows the last rule. Raise the count of"
                    + " rules, team sizes or collectives that should cover it, or remove it.");
        }
    }

    /** The line of the last number. */
    int line() {
        return next == 0 ? 1 : tokens.get(next - 1).line();
    }

    Fault fault(String problem) {
        return file.fault(line(), problem);
    }

    private Fault refuse(String what, long max, String text) {
        String range = max == Long.MAX_VALUE ? "0 or more" : "from 0 to " + max;
        return fault(
                "expected " + what + ", a whole number " + range + ", but found '" + TextFile.excerpt(text) + "'.");
    }

    private void readVersion(String text, int line) {
        if (!tokens.isEmpty() || !(text.equals("1") || text.equals("2"))) {
            throw file.fault(line, "expected rule-file-version-1 or rule-file-version-2, before the first number.");
        }
        version = Integer.parseInt(text);
    }
}

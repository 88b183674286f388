package org.jshmem.placement.hosts;

import java.util.function.Supplier;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * Where a user wrote something: {@code hosts.txt:3}, {@code --host}, or a variable's name.
 *
 * @param line 0 when the source is no file
 */
public record InputLocation(String source, int line) {
    public InputLocation(String source) {
        this(source, 0);
    }

    public Fault fault(String problem) {
        return Fault.badInput(this + ": " + problem);
    }

    /** Runs a parser that does not know where its text came from. */
    <T> T blame(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Fault e) {
            throw fault(e.getMessage());
        }
    }

    int number(String what, String digits, int min, int max) {
        int number = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : -1;
        if (number < min || number > max) {
            throw fault("'" + TextFile.excerpt(digits) + "' is not a valid " + what + ". Write a whole number from "
                    + min + " to " + max + ".");
        }
        return number;
    }

    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}

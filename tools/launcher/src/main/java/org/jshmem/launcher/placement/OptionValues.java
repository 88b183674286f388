package org.jshmem.launcher.placement;

import java.util.function.Function;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/** Turns a parser's complaint into a message that names the option. */
final class OptionValues {
    private OptionValues() {}

    static <T> T parse(String option, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            String given = text.isEmpty() ? option : option + " '" + TextFile.excerpt(text) + "'";
            throw Fault.badInput("Cannot use " + given + ": " + e.getMessage());
        }
    }

    static <E extends Enum<E>> E choice(String option, String text, Class<E> type) {
        return parse(option, text, word -> ValueFormats.choice(word, type));
    }
}

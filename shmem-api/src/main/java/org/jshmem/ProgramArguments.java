package org.jshmem;

import java.util.List;

/**
 * A small program's command-line arguments, by position. Each may be left out, and a wrong one is refused with the
 * program's usage line. It has no counterpart in OpenSHMEM, and nothing in it is collective. Immutable.
 *
 * {@snippet :
 * ProgramArguments arguments = new ProgramArguments(args, "solve [SIZE [FOLDER]]");
 * int size = arguments.getInt(0, 1000, 1, 40_000);
 * Path folder = Path.of(arguments.getString(1, "state"));
 * }
 */
public final class ProgramArguments {
    private final List<String> values;
    private final String usage;

    /**
     * Takes the arguments of {@code main}.
     *
     * @param args the words that {@code main} was given
     * @param usage the program's name and then one word for each argument, with spaces between them
     * @throws IllegalArgumentException if there are more arguments than that
     */
    public ProgramArguments(String[] args, String usage) {
        this.values = List.of(args);
        this.usage = usage;
        if (args.length >= usage.strip().split("\\s+", -1).length) {
            throw refusal("too many arguments");
        }
    }

    /**
     * {@return an argument that is a decimal whole number}
     *
     * @param index its position, from 0
     * @param fallback the value if it was left out
     * @param min the least value that is allowed
     * @param max the greatest value that is allowed
     * @throws IllegalArgumentException unless the value is a number from {@code min} to {@code max}, both included
     */
    public int getInt(int index, int fallback, int min, int max) {
        String text = getString(index, Integer.toString(fallback));
        long value = text.matches("-?\\d{1,18}") ? Long.parseLong(text) : Long.MIN_VALUE;
        if (value < min || value > max) {
            throw refusal(text + " is not a whole number from " + min + " to " + max);
        }
        return (int) value;
    }

    /**
     * {@return an argument as it was typed}
     *
     * @param index its position, from 0
     * @param fallback the value if it was left out
     */
    public String getString(int index, String fallback) {
        return index < values.size() ? values.get(index) : fallback;
    }

    private IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException(problem + ". Usage: " + usage);
    }
}

package org.jshmem.mca;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jshmem.mca.text.ValueFormats;

/**
 * One setting's name, type, default and help.
 *
 * @param defaultText the default, spelt as a user would
 * @param parser throws IllegalArgumentException with what it expected, such as "expected a number from 0 to 100"
 * @param uniform whether a job whose PEs disagree on the value is stopped at start-up
 * @param variables environment variables that are read after {@code JSHMEM_<NAME>}
 */
public record Setting<T>(
        String name,
        String defaultText,
        String help,
        Function<String, T> parser,
        boolean uniform,
        List<String> variables) {

    public static <T> Setting<T> of(String name, String defaultText, Function<String, T> parser, String help) {
        return new Setting<>(name, defaultText, help, parser, false, List.of());
    }

    public static Setting<String> text(String name, String defaultText, String help) {
        return of(name, defaultText, Function.identity(), help);
    }

    public static Setting<Boolean> flag(String name, boolean defaultValue, String help) {
        return of(name, Boolean.toString(defaultValue), ValueFormats::flag, help);
    }

    public static Setting<Integer> integer(String name, int defaultValue, int min, int max, String help) {
        return of(name, Integer.toString(defaultValue), text -> (int) ValueFormats.integer(text, min, max), help);
    }

    /** A number of bytes, such as {@code 64k}. */
    public static Setting<Long> size(String name, String defaultText, long min, long max, String help) {
        return of(name, defaultText, text -> ValueFormats.integer(text, min, max), help);
    }

    /** Seconds, or a number with {@code ms}, {@code s}, {@code m} or {@code h}. */
    public static Setting<Duration> duration(String name, String defaultText, String help) {
        return of(name, defaultText, ValueFormats::duration, help);
    }

    /** One of an enum's constants, by its name in any letter case or by its position. */
    public static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue, String help) {
        return of(
                name,
                ValueFormats.name(defaultValue),
                text -> ValueFormats.choice(text, defaultValue.getDeclaringClass()),
                help);
    }

    /** A component's priority; a negative one makes it decline. */
    public static Setting<Integer> priority(String framework, String component, int defaultValue) {
        String help = "Priority of the " + component + " component: the highest wins, and a negative one declines.";
        return integer(framework + "_" + component + "_priority", defaultValue, -1000, 1000, help)
                .sameOnAllPes();
    }

    public Setting<T> sameOnAllPes() {
        return new Setting<>(name, defaultText, help, parser, true, variables);
    }

    public Setting<T> alsoFrom(String... variables) {
        return new Setting<>(name, defaultText, help, parser, uniform, List.of(variables));
    }
}

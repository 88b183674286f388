package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.jvm.MainArguments;
import org.jshmem.values.KeyHash;

/**
 * What a save records about the run that made it, so that a different run does not carry on from it unnoticed.
 *
 * @param argumentsHash of the save's number and the program's arguments; empty in formats 1 and 2
 * @param required the values that the program gave to {@code Checkpoint.require}, in the order of their names
 */
public record RunParameters(OptionalLong argumentsHash, Map<String, String> required) {
    static final RunParameters UNKNOWN = new RunParameters(OptionalLong.empty(), Map.of());
    static final int MAX_REQUIRED = 1000;

    private static final int MAX_VALUE_LENGTH = 10_000;

    static RunParameters ofThisRun(long save, Map<String, String> required) {
        return new RunParameters(OptionalLong.of(hashOfArguments(save)), new TreeMap<>(required));
    }

    /** Adds a value to those that a program requires, or throws IllegalArgumentException. */
    public static void add(Map<String, String> required, String name, String value) {
        SavedEntry.checkName(name);
        if (value.length() > MAX_VALUE_LENGTH || !UTF_8.newEncoder().canEncode(value)) {
            throw new IllegalArgumentException(
                    "the value of '" + name + "' is not text of at most " + MAX_VALUE_LENGTH + " characters");
        }
        if (!required.containsKey(name) && required.size() == MAX_REQUIRED) {
            throw new IllegalArgumentException(
                    "'" + name + "' is one value too many: a checkpoint requires at most " + MAX_REQUIRED);
        }
        String earlier = required.putIfAbsent(name, value);
        if (earlier != null && !earlier.equals(value)) {
            throw new IllegalArgumentException("'" + name + "' is already required to be '" + earlier + "'");
        }
    }

    /** The inverse of {@link #lines}, which other lines may follow. It throws as {@link SavedEntry#parse} does. */
    static RunParameters parse(List<String> lines) {
        long hash = HexFormat.fromHexDigitsToLong(Manifest.value(lines.get(0), "arguments"));
        Map<String, String> required = new TreeMap<>();
        for (int at = 1; at < lines.size() && lines.get(at).startsWith("require "); at++) {
            String[] pair = Manifest.value(lines.get(at), "require").split("=", 2);
            add(required, URLDecoder.decode(pair[0], UTF_8), URLDecoder.decode(pair[1], UTF_8));
        }
        return new RunParameters(OptionalLong.of(hash), required);
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        argumentsHash.ifPresent(hash -> lines.add("arguments " + HexFormat.of().toHexDigits(hash)));
        required.forEach((name, value) ->
                lines.add("require " + URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8)));
        return lines;
    }

    /** Says so, if another value was saved under this name. */
    public Optional<String> conflict(String name, String value) {
        return Optional.ofNullable(required.get(name))
                .filter(saved -> !saved.equals(value))
                .map(saved -> "it was saved with " + name + " = '" + saved + "', but this job requires '" + value
                        + "'. Run with the saved value, or use another folder to start afresh.");
    }

    /** Refuses a job that requires what was not saved. Formats 1 and 2 could save no values, so they pass. */
    void requireSaved(Map<String, String> wanted) {
        wanted.forEach((name, value) -> {
            if (argumentsHash.isPresent() && !required.containsKey(name)) {
                throw Fault.badInput("it was saved with no value for " + name + ", but this job requires '" + value
                        + "'. Use another folder to start afresh, or call require after restore to adopt the save.");
            }
            conflict(name, value).ifPresent(conflict -> {
                throw Fault.badInput(conflict);
            });
        });
    }

    /** Completes "The checkpoint ...", if this job may not be the one that saved it. */
    Optional<String> doubt(long save, Map<String, String> wanted) {
        if (argumentsHash.isEmpty()) {
            return wanted.isEmpty()
                    ? Optional.empty()
                    : Optional.of("is of an earlier format, so " + wanted.keySet() + " cannot be checked");
        }
        return argumentsHash.getAsLong() == hashOfArguments(save)
                ? Optional.empty()
                : Optional.of("was saved by a run with other arguments");
    }

    private static long hashOfArguments(long save) {
        return KeyHash.of(HexFormat.of().toHexDigits(save) + " " + MainArguments.text());
    }
}

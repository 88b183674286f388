package org.jshmem.samples;

import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.*;
import org.jshmem.*;
import org.jshmem.data.SharedFiles;

/** Counts the words of a UTF-8 file, or of some made-up lines. Each word is sent to the one PE that counts it. */
public final class WordCount {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    private record Tally(String word, long count) {}

    private WordCount() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> run(shmem.world(), new ProgramArguments(args, "word-count [TOP [FILE]]")));
    }

    private static void run(Team world, ProgramArguments arguments) {
        int top = arguments.getInt(0, 3, 1, 1000);
        String file = arguments.getString(1, "");
        Stream<String> lines = file.isEmpty()
                ? IntStream.iterate(world.myPe(), i -> i < 20_000, i -> i + world.nPes())
                        .mapToObj(i -> "The square of " + i + " ends in " + i * i % 10)
                : SharedFiles.lines(world, Path.of(file));

        long start = System.nanoTime();
        Map<String, Long> counts = new HashMap<>();
        Mailbox<String> mail = world.newMailbox(String.class);
        mail.onMessage((word, _) -> counts.merge(word, 1L, Long::sum));
        LongAdder sent = new LongAdder();
        lines.flatMap(line -> WORD.matcher(line.toLowerCase(Locale.ROOT)).results())
                .forEach(word -> {
                    mail.send(word.group(), world.ownerOf(word.group()));
                    sent.increment();
                });
        mail.drain();
        Tally[] mine = best(top, counts.entrySet().stream().map(e -> new Tally(e.getKey(), e.getValue())));
        Tally[] all = world.reduce(Tally[].class, mine, (a, b) -> best(top, Stream.concat(Stream.of(a), Stream.of(b))));
        double millis = (System.nanoTime() - start) / 1e6;

        long total = world.reduce(ReduceOp.SUM, counts.values().stream().reduce(0L, Long::sum));
        if (total != world.reduce(ReduceOp.SUM, sent.sum())) {
            throw new IllegalStateException("wrong answer: " + total + " words were counted");
        }
        if (world.myPe() == 0) {
            var leaders = Stream.of(all).map(t -> t.word() + " " + t.count()).toList();
            System.out.printf(
                    Locale.ROOT,
                    "word-count: %d words on %d PEs, led by %s, correct, %.1f ms%n",
                    total,
                    world.nPes(),
                    leaders,
                    millis);
        }
    }

    private static Tally[] best(int top, Stream<Tally> tallies) {
        var order = Comparator.comparingLong(Tally::count).reversed().thenComparing(Tally::word);
        return tallies.sorted(order).limit(top).toArray(Tally[]::new);
    }
}

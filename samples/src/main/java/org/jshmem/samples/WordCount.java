package org.jshmem.samples;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Mailbox;
import org.jshmem.ProgramArguments;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.data.SharedFiles;

/** Counts the words of a UTF-8 file, or of some made-up lines. Each word is sent to the one PE that counts it. */
public final class WordCount {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    private record Tally(String word, long count) {}

    private WordCount() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "word-count [TOP [FILE]]");
            run(shmem.world(), arguments.getInt(0, 3, 1, 1000), arguments.getString(1, ""));
        });
    }

    private static void run(Team world, int top, String file) {
        Stream<String> lines = file.isEmpty()
                ? IntStream.iterate(world.myPe(), i -> i < 20_000, i -> i + world.nPes())
                        .mapToObj(i -> "The square of " + i + " ends in " + i * i % 10)
                : SharedFiles.lines(world, Path.of(file));

        long start = System.nanoTime();
        Map<String, Long> counts = new HashMap<>();
        Mailbox<String> mail = world.newMailbox(String.class);
        mail.onMessage((word, _) -> counts.merge(word, 1L, Long::sum));
        long sent = 0;
        for (Iterator<String> line = lines.iterator(); line.hasNext(); ) {
            for (var words = WORD.matcher(line.next().toLowerCase(Locale.ROOT)); words.find(); sent++) {
                mail.send(words.group(), world.ownerOf(words.group()));
            }
        }
        mail.drain();
        Tally[] mine = best(top, counts.entrySet().stream().map(e -> new Tally(e.getKey(), e.getValue())));
        Tally[] all = world.reduce(Tally[].class, mine, (a, b) -> best(top, Stream.concat(Stream.of(a), Stream.of(b))));
        double millis = (System.nanoTime() - start) / 1e6;

        long total = world.reduce(ReduceOp.SUM, counts.values().stream().reduce(0L, Long::sum));
        if (total != world.reduce(ReduceOp.SUM, sent)) {
            throw new IllegalStateException("wrong answer: " + total + " words were counted");
        }
        if (world.myPe() == 0) {
            List<String> leaders =
                    Stream.of(all).map(t -> t.word() + " " + t.count()).toList();
            IO.println(String.format(
                    Locale.ROOT,
                    "word-count: %d words on %d PEs, led by %s, correct, %.1f ms",
                    total,
                    world.nPes(),
                    leaders,
                    millis));
        }
    }

    private static Tally[] best(int top, Stream<Tally> tallies) {
        Comparator<Tally> order =
                Comparator.comparingLong(Tally::count).reversed().thenComparing(Tally::word);
        return tallies.sorted(order).limit(top).toArray(Tally[]::new);
    }
}

package org.jshmem.monitoring.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .jprof} file of this release or an earlier one. Lines and trailing fields it does not know are skipped. */
public final class ProfileReader {
    public static final int MAX_BYTES = 256 << 20;

    /** Well above what a PE writes. */
    private static final int MAX_PHASES = 1024;

    /** The fields of a 'team' line, and one for all that follows them. */
    private static final int MAX_FIELDS = 13;

    private static final Pattern SPACE = Pattern.compile("\\s+");

    /**
     * A file's contents.
     *
     * @param openMpiLines how many lines the {@code .prof} file beside it had
     */
    public record Contents(Profile profile, long openMpiLines) {}

    private final List<PhaseProfile> phases = new ArrayList<>();
    private @Nullable FileOrigin origin;
    private @Nullable EarlyEnd earlyEnd;
    private RunConditions conditions = RunConditions.NOT_RECORDED;
    private String[] hosts = {};
    private String[] transports = {};
    private long openMpiLines;

    private final String name;

    /** The latest line. It is parsed once another follows, since the last may be cut short. */
    private TextFile.@Nullable TextLine latest;

    private ProfileReader(String name) {
        this.name = name;
    }

    /** Throws a Fault with the file, line and cause unless the file is whole. */
    public static Contents read(Path path) {
        ProfileReader reader = new ProfileReader(path.toString());
        TextFile.scan(path, "profile", MAX_BYTES, reader::next);
        return reader.end();
    }

    public static Contents read(TextFile file) {
        ProfileReader reader = new ProfileReader(file.name());
        file.lines().forEach(reader::next);
        return reader.end();
    }

    private void next(TextFile.TextLine line) {
        if (latest == null) {
            checkVersion(line);
        } else {
            try {
                accept(fields(latest));
            } catch (IndexOutOfBoundsException e) {
                throw fault(latest, "a field is missing or out of range.");
            } catch (NumberFormatException e) {
                throw fault(latest, "expected a whole number that is not negative.");
            } catch (IllegalArgumentException e) {
                throw fault(latest, TextFile.excerpt(String.valueOf(e.getMessage())) + ".");
            }
        }
        latest = line;
    }

    private Contents end() {
        if (latest == null) {
            throw Fault.badInput(name + " is empty.");
        }
        String[] last = fields(latest);
        if (last.length < 2 || !last[0].equals("end") || !last[1].matches("(?i)finished|failed")) {
            throw Fault.badInput(name + " is cut short: it has no 'end' line.");
        }
        if (origin == null
                || Arrays.asList(hosts).contains(null)
                || Arrays.asList(transports).contains(null)) {
            throw fault(latest, "some PE has no 'pe', 'host' or 'transport' line.");
        }
        boolean finished = last[1].equalsIgnoreCase("finished");
        return new Contents(
                new Profile(origin, List.of(hosts), List.of(transports), conditions, finished, earlyEnd, phases),
                openMpiLines);
    }

    private Fault fault(TextFile.TextLine line, String problem) {
        return Fault.badInput(name + ":" + line.number() + ": " + problem);
    }

    private void checkVersion(TextFile.TextLine line) {
        String[] fields = fields(line);
        if (fields.length < 2 || !fields[0].equals(ProfileWriter.MAGIC) || !fields[1].matches("\\d{1,9}")) {
            throw fault(line, "this is not a JSHMEM profile, or it is cut short.");
        }
        if (Integer.parseInt(fields[1]) > ProfileWriter.VERSION) {
            throw fault(
                    line,
                    "it has format " + fields[1] + ", and this release reads up to " + ProfileWriter.VERSION
                            + ". Use a later JSHMEM.");
        }
    }

    private static String[] fields(TextFile.TextLine line) {
        String[] fields = SPACE.split(line.text(), MAX_FIELDS);
        fields[0] = fields[0].toLowerCase(Locale.ROOT);
        return fields;
    }

    private void accept(String[] fields) {
        switch (fields[0]) {
            case "pe" -> identify(fields);
            case "host" -> assign(hosts, fields);
            case "transport" -> assign(transports, fields);
            case "prof" -> openMpiLines = number(fields[1]);
            case "phase" -> beginPhase(fields);
            case "conditions" ->
                conditions = new RunConditions(true, fields[1].equalsIgnoreCase("shared"), decode(fields[2]));
            case "flow" -> addFlow(fields[1], fields[2], fields[3]);
            case "halo", "handled_message" -> addFlow(fields[1], fields[0], fields[2]);
            case "loop", "handler" ->
                phase().work()
                        .add(new WorkTotal(
                                ValueFormats.choice(fields[0], WorkKind.class),
                                decode(fields[1]),
                                number(fields[2]),
                                number(fields[3]),
                                decode(fields[4])));
            case "wait" -> phase().waits().put(ValueFormats.choice(fields[1], WaitKind.class), histogram(fields[2]));
            case "team" -> phase().teams().add(teamTotal(fields));
            case "tasks" -> {
                PhaseProfile phase =
                        phase().with(new TaskTotal(number(fields[1]), number(fields[2]), number(fields[3])));
                phases.set(phases.size() - 1, phase);
            }
            case "stopped" -> earlyEnd = earlyEnd(fields);
            default -> {}
        }
    }

    private void addFlow(String peer, String kind, String sizes) {
        phase().flows()
                .add(new PeerTraffic(
                        Objects.checkIndex(Integer.parseInt(peer), origin().size()),
                        ValueFormats.choice(kind, OperationKind.class),
                        histogram(sizes)));
    }

    private EarlyEnd earlyEnd(String[] fields) {
        boolean isNested = conditions.separatesWork() && !fields[7].equals(ProfileWriter.NOTHING);
        return new EarlyEnd(
                decode(fields[1]),
                fields[2].equalsIgnoreCase("here"),
                decode(fields[3]),
                decode(fields[4]),
                number(fields[5]),
                conditions.separatesWork() && fields[6].equalsIgnoreCase("working"),
                isNested
                        ? Stream.of(fields[7].split(",", -1))
                                .map(ProfileReader::decode)
                                .toList()
                        : List.of());
    }

    private void identify(String[] fields) {
        if (origin != null) {
            throw new IllegalArgumentException("a second 'pe' line: each PE's profile needs a file of its own");
        }
        origin = new FileOrigin(
                HexFormat.fromHexDigitsToLong(fields[3]),
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                number(fields[4]));
        hosts = new String[origin.size()];
        transports = new String[origin.size()];
    }

    private void beginPhase(String[] fields) {
        if (phases.size() == MAX_PHASES) {
            throw new IllegalArgumentException("a profile has at most " + MAX_PHASES + " phases");
        }
        phases.add(new PhaseProfile(
                decode(fields[1]),
                number(fields[2]),
                new ArrayList<>(),
                new EnumMap<>(WaitKind.class),
                new ArrayList<>(),
                new ArrayList<>(),
                TaskTotal.NONE));
    }

    private void assign(String[] byRank, String[] fields) {
        String value = decode(fields[1]);
        for (int rank : RankList.parse(fields[2], origin().size())) {
            if (byRank[rank] != null) {
                throw new IllegalArgumentException("PE " + rank + " is in a second '" + fields[0] + "' line");
            }
            byRank[rank] = value;
        }
    }

    private TeamTotal teamTotal(String[] fields) {
        String members = RankList.format(RankList.parse(decode(fields[2]), origin().size()));
        // No release has counted the time of an asynchronous call as a wait.
        TimeSplit split = conditions.separatesWork()
                ? new TimeSplit(number(fields[9]), number(fields[10]), number(fields[11]))
                : TimeSplit.allWaiting(fields[3].endsWith("Async") ? 0 : number(fields[6]));
        return new TeamTotal(
                new TeamName(decode(fields[1]), members),
                decode(fields[3]),
                ValueFormats.choice(fields[4], CollectivePattern.class),
                number(fields[5]),
                number(fields[6]),
                number(fields[7]),
                number(fields[8]),
                split);
    }

    private FileOrigin origin() {
        if (origin == null) {
            throw new IllegalArgumentException("the 'pe' line must come first");
        }
        return origin;
    }

    private PhaseProfile phase() {
        if (phases.isEmpty()) {
            throw new IllegalArgumentException("a 'phase' line must come first");
        }
        return phases.getLast();
    }

    private static PowerOfTwoHistogram histogram(String text) {
        long[] pairs = new long[2 * PowerOfTwoHistogram.BUCKETS];
        for (String bucket :
                text.equals(ProfileWriter.NOTHING) ? new String[0] : text.split(",", PowerOfTwoHistogram.BUCKETS + 1)) {
            String[] parts = bucket.split(":", 4);
            int at = 2 * Objects.checkIndex(Integer.parseInt(parts[0]), PowerOfTwoHistogram.BUCKETS);
            pairs[at] = number(parts[1]);
            pairs[at + 1] = number(parts[2]);
        }
        return PowerOfTwoHistogram.ofPairs(pairs);
    }

    private static long number(String text) {
        long value = Long.parseLong(text);
        if (value < 0) {
            throw new NumberFormatException(text);
        }
        return value;
    }

    private static String decode(String field) {
        return field.equals(ProfileWriter.NOTHING) ? "" : URLDecoder.decode(field, UTF_8);
    }
}

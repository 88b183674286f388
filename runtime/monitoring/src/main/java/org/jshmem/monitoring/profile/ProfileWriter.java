package org.jshmem.monitoring.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jshmem.mca.text.ValueFormats;

/** Writes the text of a {@code .jprof} file. docs/reference/file-formats.md defines the format; {@link ProfileReader} reads it. */
public final class ProfileWriter {
    static final String MAGIC = "jshmem-profile";
    static final int VERSION = 1;

    /** Stands for an empty field. No encoded name is this, since the encoding escapes a tilde. */
    static final String NOTHING = "~";

    private final StringBuilder text = new StringBuilder();

    private ProfileWriter() {}

    /** The text, given how many lines the {@code .prof} file beside it has. */
    public static String format(Profile profile, long openMpiLines) {
        ProfileWriter writer = new ProfileWriter();
        FileOrigin origin = profile.origin();
        writer.line(MAGIC, VERSION);
        writer.line("pe", origin.rank(), origin.size(), HexFormat.of().toHexDigits(origin.job()), origin.startMicros());
        writer.byRank("host", profile.hosts());
        writer.byRank("transport", profile.transports());
        writer.line("prof", openMpiLines);
        RunConditions conditions = profile.conditions();
        if (conditions.separatesWork()) {
            writer.line("conditions", conditions.sharesCpus() ? "shared" : "own", encode(conditions.rdmaDevice()));
        }
        profile.phases().forEach(writer::phase);
        EarlyEnd end = profile.earlyEnd();
        if (end != null) {
            writer.line(
                    "stopped",
                    encode(end.reason()),
                    end.causedHere() ? "here" : "elsewhere",
                    encode(end.routine()),
                    encode(end.team()),
                    end.nanos(),
                    end.working() ? "working" : "waiting",
                    end.within().isEmpty()
                            ? NOTHING
                            : end.within().stream().map(ProfileWriter::encode).collect(Collectors.joining(",")));
        }
        writer.line("end", profile.finished() ? "finished" : "failed");
        return writer.text.toString();
    }

    private void byRank(String keyword, List<String> values) {
        IntStream.range(0, values.size())
                .boxed()
                .collect(Collectors.groupingBy(values::get, LinkedHashMap::new, Collectors.toList()))
                .forEach((value, ranks) -> line(
                        keyword,
                        encode(value),
                        RankList.format(ranks.stream().mapToInt(rank -> rank).toArray())));
    }

    private void phase(PhaseProfile phase) {
        line("phase", encode(phase.name()), phase.nanos());
        for (PeerTraffic flow : phase.flows()) {
            String kind = ValueFormats.name(flow.operation());
            switch (flow.operation()) {
                // Earlier releases skip a keyword that they do not know, but would refuse such a kind of flow.
                case HALO, HANDLED_MESSAGE -> line(kind, flow.peer(), buckets(flow.sizes()));
                default -> line("flow", flow.peer(), kind, buckets(flow.sizes()));
            }
        }
        phase.waits().forEach((wait, times) -> line("wait", ValueFormats.name(wait), buckets(times)));
        for (WorkTotal work : phase.work()) {
            line(
                    ValueFormats.name(work.kind()),
                    encode(work.name()),
                    work.items(),
                    work.nanos(),
                    encode(work.outcome()));
        }
        TaskTotal tasks = phase.tasks();
        if (!tasks.isEmpty()) {
            line("tasks", tasks.count(), tasks.busyNanos(), tasks.idleNanos());
        }
        for (TeamTotal total : phase.teams()) {
            TeamName team = total.team();
            line(
                    "team",
                    encode(team.kind()),
                    team.members().isEmpty() ? NOTHING : team.members(),
                    encode(total.routine()),
                    ValueFormats.name(total.shape()),
                    total.calls(),
                    total.nanos(),
                    total.messages(),
                    total.bytes(),
                    total.split().waitNanos(),
                    total.split().haloNanos(),
                    total.split().ownNanos());
        }
    }

    private static String buckets(PowerOfTwoHistogram histogram) {
        StringJoiner buckets = new StringJoiner(",").setEmptyValue(NOTHING);
        for (int bucket = 0; bucket < histogram.limit(); bucket++) {
            if (histogram.count(bucket) > 0) {
                buckets.add(bucket + ":" + histogram.count(bucket) + ":" + histogram.sum(bucket));
            }
        }
        return buckets.toString();
    }

    private static String encode(String name) {
        return name.isEmpty() ? NOTHING : URLEncoder.encode(name, UTF_8);
    }

    private void line(String keyword, Object... fields) {
        text.append(keyword);
        for (Object field : fields) {
            text.append('\t').append(field);
        }
        text.append('\n');
    }
}

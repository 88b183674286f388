package org.jshmem.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.TaskTotal;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PairTraffic;
import org.jshmem.report.PhaseView.PeShare;

/** The report as one HTML file. Users' text reaches it only as JSON, which the script shows only as text. */
final class HtmlPage {
    private static final List<String> SCRIPTS = List.of(
            "format.js",
            "dom.js",
            "run.js",
            "choices.js",
            "heatmap.js",
            "map-input.js",
            "charts.js",
            "traffic.js",
            "time.js",
            "page.js");
    private static final int MAX_ROWS = 200;

    private final RecordedRun run;
    private final List<String> transports;

    private HtmlPage(RecordedRun run) {
        this.run = run;
        this.transports = run.profiles().stream()
                .flatMap(profile -> profile.transports().stream())
                .distinct()
                .sorted()
                .toList();
    }

    static void write(RecordedRun run, Writer out) throws IOException {
        // The template is cut first, so that nothing in the data can be taken for one of its marks.
        String[] pieces = resource("page.html").split("/\\*(STYLE|DATA|SCRIPT)\\*/");
        out.write(pieces[0]);
        out.write(resource("page.css"));
        out.write(pieces[1]);
        try (JsonGenerator json = JsonWriter.open(out)) {
            JsonWriter.write(new HtmlPage(run).data(), json);
        }
        out.write(pieces[2]);
        for (String script : SCRIPTS) {
            out.write(resource(script));
        }
        out.write(pieces[3]);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(HtmlPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private Map<String, Object> data() {
        List<Object> phases = new ArrayList<>();
        for (String name : run.phaseNames()) {
            PhaseView view = PhaseView.ofPhase(run, name);
            Map<String, Object> phase = view(view);
            phase.put("name", name);
            phase.put("links", links(view));
            phases.add(phase);
        }
        Map<String, Object> data = JsonWriter.object("name", run.title(), "started", run.startMicros() / 1000);
        data.put("hosts", run.hosts());
        data.put("warnings", run.warnings());
        data.put("transports", transports);
        data.put(
                "operations",
                Stream.of(OperationKind.values()).map(HtmlPage::operation).toList());
        data.put("waits", Stream.of(WaitCause.values()).map(WaitCause::label).toList());
        data.put("work", Stream.of(WorkPlace.values()).map(WorkPlace::label).toList());
        PhaseView whole = PhaseView.whole(run);
        data.put("hidesHandlers", whole.hidesHandlers());
        UnfinishedJob job = run.unfinished();
        if (job != null) {
            data.put(
                    "positions",
                    job.positions().stream().map(PePosition::describe).toList());
        }
        // The script joins the phases' links for the whole run, which halves the file.
        data.put("whole", view(whole));
        data.put("phases", phases);
        return data;
    }

    private static Map<String, Object> operation(OperationKind operation) {
        return JsonWriter.object(
                "id", ValueFormats.name(operation), "label", operation.label(), "oneSided", operation.isOneSided());
    }

    private Map<String, Object> view(PhaseView view) {
        Map<String, Object> json = JsonWriter.object("nanos", view.nanos(), "sizes", sizes(view));
        json.put("pes", view.parts().stream().map(HtmlPage::pe).toList());
        json.put(
                "collectives",
                view.collectives().stream()
                        .limit(MAX_ROWS)
                        .map(c -> List.of(
                                c.team().label(),
                                c.routine(),
                                c.calls(),
                                c.bytes(),
                                c.meanNanos(),
                                c.waitNanos() / c.members(),
                                c.mostNanos()))
                        .toList());
        json.put("loops", work(view, WorkKind.LOOP));
        json.put("handlers", work(view, WorkKind.HANDLER));
        json.put(
                "findings",
                view.findings().stream()
                        .map(finding -> List.of(finding.headline(), finding.details()))
                        .toList());
        return json;
    }

    private static List<Map<String, Object>> work(PhaseView view, WorkKind kind) {
        return WorkAcrossPes.in(view, kind).stream()
                .limit(MAX_ROWS)
                .map(work -> JsonWriter.object(
                        "name",
                        work.title(),
                        "items",
                        work.items(),
                        "nanos",
                        work.nanos(),
                        "slowest",
                        work.slowestPe(),
                        "most",
                        work.of(work.slowestPe(), WorkTotal::nanos),
                        "compiled",
                        work.compiled(),
                        "whyPlain",
                        work.whyPlain()))
                .toList();
    }

    private static Map<String, Object> pe(PeShare part) {
        long[] waits = Stream.of(WaitCause.values())
                .mapToLong(cause -> cause.in(part.phase()))
                .toArray();
        Map<String, Object> json =
                JsonWriter.object("rank", part.rank(), "nanos", part.phase().nanos(), "waits", waits);
        json.put(
                "work",
                Stream.of(WorkPlace.values())
                        .mapToLong(place -> place.in(part.phase()))
                        .toArray());
        TaskTotal tasks = part.phase().tasks();
        if (!tasks.isEmpty()) {
            json.put("tasks", List.of(tasks.count(), tasks.busyNanos(), tasks.idleNanos()));
        }
        return json;
    }

    /** Six numbers a link: from, to, operation, transport, count, bytes. */
    private long[] links(PhaseView view) {
        return view.links().stream()
                .flatMapToLong(link -> LongStream.of(
                        link.from(),
                        link.to(),
                        link.operation().ordinal(),
                        transports.indexOf(link.transport()),
                        link.sizes().count(),
                        link.sizes().sum()))
                .toArray();
    }

    /** A histogram for each operation and transport. */
    private List<Object> sizes(PhaseView view) {
        Map<List<Integer>, PowerOfTwoHistogram> merged = new LinkedHashMap<>();
        for (PairTraffic link : view.links()) {
            merged.merge(
                    List.of(link.operation().ordinal(), transports.indexOf(link.transport())),
                    link.sizes(),
                    PowerOfTwoHistogram::plus);
        }
        List<Object> json = new ArrayList<>();
        merged.forEach((key, sizes) -> {
            Map<String, Object> entry = JsonWriter.object("operation", key.getFirst(), "transport", key.getLast());
            entry.put(
                    "count",
                    IntStream.range(0, sizes.limit()).mapToLong(sizes::count).toArray());
            entry.put(
                    "bytes",
                    IntStream.range(0, sizes.limit()).mapToLong(sizes::sum).toArray());
            json.add(entry);
        });
        return json;
    }
}

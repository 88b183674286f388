package org.jshmem.benchmarks.summary;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One figure from one run: a line of runs.tsv. */
record MeasuredRun(String section, String transport, String system, String name, double value, String unit) {
    private static final long MAX_BYTES = 64 << 20;

    /** No field can hold anything that means something in Markdown or SVG. */
    private static final Pattern LINE = Pattern.compile(
            "([a-z][a-z\\d-]*)\t(shm|tcp)\t([\\w. -]+)\t(\\w[\\w-]*(?:/[1-9]\\d{0,11})?)\t(\\d{1,15}(?:\\.\\d+)?)\t([\\w/]+)");

    static List<MeasuredRun> readAll(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IllegalArgumentException(file + " is larger than the limit of 64 MiB.");
        }
        List<MeasuredRun> runs = new ArrayList<>();
        List<String> lines = Files.readAllLines(file);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replace("\uFEFF", "").strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher m = LINE.matcher(line);
            if (!m.matches() || Double.parseDouble(m.group(5)) == 0) {
                throw new IllegalArgumentException(file + ":" + (i + 1) + ": expected section, transport, system, name,"
                        + " a value above 0 and a unit, between tabs. Correct or delete the line.");
            }
            runs.add(new MeasuredRun(
                    m.group(1), m.group(2), m.group(3), m.group(4), Double.parseDouble(m.group(5)), m.group(6)));
        }
        return runs;
    }

    /** Whether more is better. */
    boolean isRate() {
        return unit.endsWith("/s");
    }
}

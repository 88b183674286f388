package org.jshmem.launcher;

import java.util.List;
import org.jshmem.launcher.program.Sample;
import picocli.CommandLine.Command;

@Command(
        name = "samples",
        description = "List the sample programs.",
        footer = {"%nExample:", "  jshmem samples", "  jshmem run -n 4 --sample stencil"})
final class SamplesCommand implements Runnable {
    @Override
    public void run() {
        List<Sample> samples = Sample.all();
        int width = samples.stream().mapToInt(s -> s.name().length()).max().orElse(0);
        for (Sample sample : samples) {
            System.out.println(
                    sample.name() + " ".repeat(width + 2 - sample.name().length()) + sample.description());
        }
    }
}

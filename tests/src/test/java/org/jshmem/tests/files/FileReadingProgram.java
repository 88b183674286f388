package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import java.util.Map;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricArray;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.report.RecordedRun;
import org.jshmem.report.Report;
import org.jshmem.report.RunFiles;

/** Reads settings, rules, manifests, profiles and traces. */
public final class FileReadingProgram {

    private FileReadingProgram() {}

    /** Reads each file as its name says, and prints the outcome. */
    public static void main(String[] names) throws IOException {
        for (String name : names) {
            try {
                read(name, Path.of(name));
                System.out.println(name + " was read");
            } catch (Fault | ShmemException e) {
                System.out.println(name + " was refused: " + e.getMessage());
            }
        }
    }

    private static void read(String name, Path path) throws IOException {
        switch (name.split("-")[0]) {
            case "settings" -> {
                Files.copy(path, Path.of(".jshmem/mca-params.conf"), StandardCopyOption.REPLACE_EXISTING);
                Settings.load(Map.of(), "");
            }
            case "rules" ->
                Shmem.builder()
                        .set("coll_tuned_use_dynamic_rules", "1")
                        .set(
                                "coll_tuned_dynamic_rules_filename",
                                path.toAbsolutePath().toString())
                        .run(Shmem::barrierAll);
            case "manifest" -> Shmem.run(shmem -> shmem.checkpoint(path).restore());
            case "longest" ->
                Shmem.builder().pes(2).run(shmem -> {
                    SymmetricArray array = shmem.mallocLong(1);
                    Checkpoint checkpoint = shmem.checkpoint(path);
                    for (int i = 0; i < 1000; i++) {
                        checkpoint.add("€".repeat(197) + i, array);
                    }
                    checkpoint.save(5);
                    assertThat(checkpoint.restore()).hasValue(5);
                });
            default ->
                Report.write(RecordedRun.read(RunFiles.find(path)), EnumSet.allOf(Report.ReportFormat.class), path);
        }
    }
}

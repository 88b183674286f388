package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.data.SharedFiles;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shared files and checkpoints on file systems that can do less than a local disk. */
@Tag("slow")
class LimitedFileSystemsTest {
    /** Each mount keeps a private copy of a file that it writes, and uploads it whole when it is closed. */
    private static final String TWO_MOUNTS = """
            mkdir store 0 1 && : >rclone.conf || exit
            for n in 0 1; do
                rclone mount --config rclone.conf --cache-dir cache$n --vfs-cache-mode writes --vfs-write-back 0s \\
                    --dir-cache-time 0s --attr-timeout 0s store $n >&2 &
                pids="$pids $!"
                until mountpoint -q $n; do sleep 0.1; done
            done
            "$@"
            status=$?
            kill $pids
            wait
            exit $status
            """;

    @TempDir
    Path folder;

    /** PE n writes the file that its argument names. */
    static final class WritingProgram {
        private WritingProgram() {}

        public static void main(String[] paths) {
            Shmem.run(shmem -> {
                try {
                    SharedFiles.write(shmem.world(), Path.of(paths[shmem.myPe()]), List.of("PE " + shmem.myPe()));
                    System.out.println("written");
                } catch (ShmemException e) {
                    System.out.println(e.getMessage());
                }
            });
        }
    }

    /** PE n uses the folder that its argument names. */
    static final class SavingProgram {
        private SavingProgram() {}

        public static void main(String[] paths) {
            Shmem.run(shmem -> {
                long[] state = {7};
                Checkpoint checkpoint =
                        shmem.checkpoint(Path.of(paths[shmem.myPe()])).addReplicated("n", state);
                checkpoint.save(checkpoint.restore().orElse(0) + 1);
                checkpoint.save(2);
                state[0] = 0;
                System.out.println(checkpoint.restore().orElseThrow() + " " + state[0]);
                checkpoint.delete();
            });
        }
    }

    @Test
    void optionalOperationsMayBeMissing() throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/gcc")), "run .ci/install-file-systems first");
        try (InputStream source = Objects.requireNonNull(getClass().getResourceAsStream("missing-operations.c"))) {
            Files.copy(source, folder.resolve("mock.c"));
        }
        Command.of("gcc", "-shared", "-fPIC", "-o", "mock.so", "mock.c")
                .in(folder)
                .run()
                .expectSuccess();
        Path file = Files.createFile(folder.resolve("file"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        Command job = job(WritingProgram.class, "file", "file").env("LD_PRELOAD", folder + "/mock.so");

        assertThat(job.run().expectSuccess().outLines()).containsExactly("written", "written");
        assertThat(file).hasContent("PE 0\nPE 1\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Result saved = job(SavingProgram.class, "state", "state")
                .env("LD_PRELOAD", folder + "/mock.so")
                .run()
                .expectSuccess();
        assertThat(saved.outLines()).containsExactly("2 7", "2 7");
        assertThat(saved.err()).containsOnlyOnce("does not sync folders").containsOnlyOnce("Cannot lock");
    }

    @Test
    void twoMountsOfAnObjectStoreGiveTheRightFileOrNone() {
        List<String> outcomes = onTwoMounts(job(WritingProgram.class, "0/file", "1/file"));

        assertThat(outcomes).hasSize(2).containsOnly(outcomes.getFirst());
        if (outcomes.contains("written")) {
            assertThat(folder.resolve("store/file")).hasContent("PE 0\nPE 1\n");
        } else {
            assertThat(outcomes.getFirst()).contains("cannot write");
            assertThat(folder.resolve("store/file")).doesNotExist();
        }
    }

    @Test
    void aCheckpointWorksOnMountsThatUploadEachFileAsItIsClosed() {
        assertThat(onTwoMounts(job(SavingProgram.class, "0/state", "1/state"))).containsExactly("2 7", "2 7");
    }

    private static List<String> onTwoMounts(Command job) {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/rclone")), "run .ci/install-file-systems first");
        assumeTrue(
                Files.isWritable(Path.of("/dev/fuse"))
                        && Command.of("unshare", "-m", "true").run().status() == 0,
                "this needs root and FUSE");

        return job.under("unshare", "-m", "sh", "-c", TWO_MOUNTS, "sh")
                .run()
                .expectSuccess()
                .outLines();
    }

    private Command job(Class<?> program, String... paths) {
        return Command.java("-Dshmem_pes=2", program.getName()).args(paths).in(folder);
    }
}

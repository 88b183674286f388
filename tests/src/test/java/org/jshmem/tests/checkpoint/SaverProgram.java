package org.jshmem.tests.checkpoint;

import java.nio.file.Path;
import org.jshmem.Shmem;

/** Restores and checks what it finds, and then saves step after step until it is killed. */
public final class SaverProgram {
    private SaverProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            State state = State.of(shmem, Path.of(args[0]), 20_000).fill(0);
            long step = state.checkpoint().restore().orElse(0);
            state.expectHolds(step);
            for (String verb = "restored "; ; verb = "saved ") {
                if (shmem.myPe() == 0) {
                    System.out.println(verb + step);
                }
                state.save(++step);
            }
        });
    }
}

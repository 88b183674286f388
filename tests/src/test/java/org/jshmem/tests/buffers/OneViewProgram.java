package org.jshmem.tests.buffers;

import org.jshmem.Shmem;
import org.jshmem.buffers.Buffers;

/** Writes through the kind of view that its argument names, and prints what arrived or why it was refused. */
public final class OneViewProgram {
    private OneViewProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            var array = shmem.mallocLong(1);
            try {
                if (args[0].equals("agrona")) {
                    Buffers.agrona(array).putLong(0, 42);
                } else {
                    Buffers.chronicle(array).writeLong(42);
                }
                System.out.println(array.getLocal(0));
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        });
    }
}

package org.jshmem.samples;

import org.jshmem.Shmem;
import org.jshmem.SymmetricIntArray;

/** Each PE writes its number into the next PE's memory, and says who wrote into its own. */
public final class Hello {
    private Hello() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            int me = shmem.myPe();
            int pes = shmem.nPes();
            SymmetricIntArray inbox = shmem.mallocInt(1);
            inbox.put(0, me, (me + 1) % pes);
            shmem.barrierAll();

            int sender = inbox.getLocal(0);
            if ((sender + 1) % pes != me) {
                throw new IllegalStateException("wrong answer: greeted by PE " + sender);
            }
            IO.println("Hello from PE " + me + " of " + pes + ", greeted by PE " + sender + " over "
                    + shmem.transport(sender));
        });
    }
}

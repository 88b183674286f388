package org.jshmem.samples;

import java.util.Locale;
import net.openhft.chronicle.bytes.Bytes;
import org.agrona.concurrent.AtomicBuffer;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SymmetricByteArray;
import org.jshmem.buffers.Buffers;

/**
 * Every PE sends every PE a batch of records of varying length. Chronicle Bytes encodes them straight into symmetric
 * memory and decodes them where they land; an Agrona buffer handles each batch's fixed header. Both libraries need JVM
 * flags, which {@code jshmem run} passes.
 */
public final class Records {
    private static final int HEADER_BYTES = Integer.BYTES;
    private static final int MAX_RECORD_BYTES = 128;

    private record Note(long id, String text) {
        static Note of(int from, int to, long id) {
            return new Note(id, "PE " + from + " \u2192 PE " + to + "!".repeat((int) (id % 64)));
        }

        static Note read(Bytes<?> in) {
            return new Note(in.readStopBit(), String.valueOf(in.readUtf8()));
        }

        void write(Bytes<?> out) {
            out.writeStopBit(id).writeUtf8(text);
        }
    }

    private Records() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "records [RECORDS_PER_PAIR]");
            run(shmem, arguments.getInt(0, 10_000, 1, 1_000_000));
        });
    }

    private static void run(Shmem shmem, int count) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        long room = (count + 1L) * MAX_RECORD_BYTES;
        SymmetricByteArray outbox = shmem.mallocByte(room);
        SymmetricByteArray inbox = shmem.mallocByte(room * pes); // a slot for each sender
        Bytes<?> out = Buffers.chronicle(outbox);
        AtomicBuffer header = Buffers.agrona(outbox);

        long start = System.nanoTime();
        for (int to = 0; to < pes; to++) {
            out.writePosition(HEADER_BYTES);
            for (long id = 0; id < count; id++) {
                Note.of(me, to, id).write(out);
            }
            header.putInt(0, (int) out.writePosition() - HEADER_BYTES);
            inbox.put(me * room, outbox, 0, out.writePosition(), to);
        }
        shmem.barrierAll();

        for (int from = 0; from < pes; from++) {
            SymmetricByteArray slot = inbox.slice(from * room, room);
            Bytes<?> in = Buffers.chronicle(slot);
            in.readPositionRemaining(HEADER_BYTES, Buffers.agrona(slot).getInt(0));
            long id = 0;
            while (in.readRemaining() > 0 && Note.read(in).equals(Note.of(from, me, id))) {
                id++;
            }
            if (id != count) {
                throw new IllegalStateException("wrong answer: record " + id + " from PE " + from);
            }
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        if (me == 0) {
            long total = (long) count * pes * pes;
            IO.println(String.format(
                    Locale.ROOT,
                    "records: %d records on %d PEs, correct, %.2f Mrecords/s",
                    total,
                    pes,
                    (double) total / micros));
        }
    }
}

package org.jshmem.tests.cluster;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * Passes on the connections between the two PEs of {@link EncryptionTest}, writes all their bytes to a file, and damages
 * one record. Its arguments are the file, a {@link Flow}, a {@link Damage}, and the number of the record.
 */
public final class TamperingRelayProgram {
    /** The bytes of the handshake, which has no records. */
    private static final int GREETING = 25;

    private static final int HELLO = 109;
    private static final int ANSWER = 81;
    private static final int HEADER = 4;
    private static final int TAG = 16;

    enum Flow {
        PE_1_TO_PE_0,
        PE_0_TO_PE_1,
        PE_1_TO_HUB,
        HUB_TO_PE_1
    }

    enum Damage {
        NONE,
        FLIP_BIT,
        FLIP_LENGTH,
        DROP_BYTES,
        REPEAT_BYTES,
        SWAP_BYTES,
        DROP_RECORD,
        REPEAT_RECORD,
        SWAP_RECORDS
    }

    private final OutputStream capture;
    private final Flow victim;
    private final Damage damage;
    private final int recordNumber;

    private TamperingRelayProgram(String[] args) throws IOException {
        capture = Files.newOutputStream(Path.of(args[0]), StandardOpenOption.CREATE_NEW);
        victim = Flow.valueOf(args[1]);
        damage = Damage.valueOf(args[2]);
        recordNumber = Integer.parseInt(args[3]);
    }

    public static void main(String[] args) throws IOException {
        TamperingRelayProgram relay = new TamperingRelayProgram(args);
        relay.listen(7401, "n1", 7400, Flow.PE_1_TO_PE_0, Flow.PE_0_TO_PE_1);
        relay.listen(7402, "n2", 7400, Flow.PE_0_TO_PE_1, Flow.PE_1_TO_PE_0);
        relay.listen(7501, "n1", 7500, Flow.PE_1_TO_HUB, Flow.HUB_TO_PE_1);
        System.out.println("ready");
        System.in.readAllBytes();
    }

    private void listen(int port, String host, int hostsPort, Flow outward, Flow back) throws IOException {
        ServerSocket server = new ServerSocket(port);
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                try {
                    connect(server.accept(), host, hostsPort, outward, back);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }

    private void connect(Socket caller, String host, int port, Flow outward, Flow back) throws IOException {
        Socket listener;
        try {
            listener = new Socket(host, port);
        } catch (ConnectException _) {
            // PE 0 is not listening yet, and the caller will try again.
            caller.close();
            return;
        }
        Thread.ofPlatform().daemon().start(() -> pass(caller, listener, outward, HELLO));
        Thread.ofPlatform().daemon().start(() -> pass(listener, caller, back, GREETING, ANSWER));
    }

    private void pass(Socket from, Socket to, Flow flow, int... handshake) {
        try {
            to.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(from.getInputStream());
            if (flow == victim && damage != Damage.NONE) {
                for (int bytes : handshake) {
                    send(to, in.readNBytes(bytes));
                }
                for (int record = 0; record < recordNumber; record++) {
                    send(to, readRecord(in));
                }
                sendDamaged(to, readRecord(in), in);
            }
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = in.read(buffer)) >= 0; ) {
                send(to, Arrays.copyOf(buffer, count));
            }
        } catch (IOException _) {
            // One end has gone, which the other learns below.
        }
        try {
            to.shutdownOutput();
        } catch (IOException _) {
            // It has gone too.
        }
    }

    private void sendDamaged(Socket to, byte[] record, DataInputStream in) throws IOException {
        int middle = record.length / 2;
        byte[] start = Arrays.copyOf(record, HEADER);
        byte[] front = Arrays.copyOfRange(record, HEADER, middle);
        byte[] rest = Arrays.copyOfRange(record, middle, record.length);
        switch (damage) {
            case FLIP_BIT, FLIP_LENGTH -> {
                record[damage == Damage.FLIP_BIT ? middle : 0] ^= 0x40;
                send(to, record);
            }
            case DROP_BYTES -> send(to, start, rest);
            case REPEAT_BYTES -> send(to, start, front, front, rest);
            case SWAP_BYTES -> send(to, start, rest, front);
            case REPEAT_RECORD -> send(to, record, record);
            case SWAP_RECORDS -> send(to, readRecord(in), record);
            case DROP_RECORD, NONE -> {}
        }
    }

    private static byte[] readRecord(DataInputStream in) throws IOException {
        int header = in.readInt();
        byte[] record = ByteBuffer.allocate(HEADER + (header >>> 16) + TAG)
                .putInt(header)
                .array();
        in.readFully(record, HEADER, record.length - HEADER);
        return record;
    }

    private void send(Socket to, byte[]... pieces) throws IOException {
        for (byte[] piece : pieces) {
            capture.write(piece);
            to.getOutputStream().write(piece);
        }
    }
}

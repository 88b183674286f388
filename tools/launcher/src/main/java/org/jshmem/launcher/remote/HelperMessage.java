package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One message between the launcher and a helper. What the number and the data mean depends on the kind. */
record HelperMessage(
        HelperMessageKind kind,
        int number,
        @SuppressWarnings("ArrayRecordComponent") byte[] data) {
    /** In the order of a conversation. */
    enum HelperMessageKind {
        /** Helper: its protocol number and topology. */
        HELLO,
        /** Launcher, if it wants encryption, and then helper: a handshake message. The channel handles these itself. */
        KEY,
        /** Launcher: the launch, with a fingerprint for each class path entry. */
        LAUNCH,
        /** Helper: the entries that it lacks. */
        NEED,
        /** Either: the relative name of the next file. */
        FILE,
        /** Either: more bytes of that file. */
        BYTES,
        /** Launcher: all files are there. */
        START,
        /** Launcher: bytes for PE 0, or none at the end. The next waits for {@link #TAKEN}. */
        STDIN,
        /** Helper: PE 0's pipe took the bytes. */
        TAKEN,
        /** Launcher: a signal's name. */
        SIGNAL,
        /** Helper: a rank and its bytes. */
        STDOUT,
        STDERR,
        /** Helper: a rank and its status. */
        EXITED,
        /** Helper: it still lives. */
        ALIVE,
        /** Helper: it gives up, and why. */
        FAILED,
        /** Helper: nothing is left to do or send. */
        DONE
    }

    static HelperMessage of(HelperMessageKind kind) {
        return new HelperMessage(kind, 0, new byte[0]);
    }

    static HelperMessage of(HelperMessageKind kind, int number, String text) {
        return new HelperMessage(kind, number, text.getBytes(UTF_8));
    }

    String text() {
        return new String(data, UTF_8);
    }
}

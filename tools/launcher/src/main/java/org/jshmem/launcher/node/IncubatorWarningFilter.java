package org.jshmem.launcher.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.launcher.program.VectorModule;

/**
 * Drops the line with which a starting JVM warns of the Vector API, since no flag silences it. The JVM writes that line
 * in one piece, after nothing but its own notes, so what the program prints is not searched.
 */
final class IncubatorWarningFilter implements Consumer<byte[]> {
    private static final String WARNING = "WARNING: Using incubator modules: " + VectorModule.NAME;

    /** How the JVM's notes and log lines start, and the further lines of an options variable that it echoes. */
    private static final Pattern JVM_NOTE = Pattern.compile("Picked up |NOTE: |WARNING: |[-\\[\\s]|$|.* VM warning: ");

    private static final Pattern LINE = Pattern.compile("([^\n]*+)\n");

    private final Consumer<byte[]> sink;
    private boolean searching = true;
    private boolean inLine;

    IncubatorWarningFilter(Consumer<byte[]> sink) {
        this.sink = sink;
    }

    /** Takes a stream's next bytes; none mean its end. */
    @Override
    public void accept(byte[] bytes) {
        byte[] kept = searching ? withoutWarning(bytes) : bytes;
        if (kept.length > 0 || bytes.length == 0) {
            sink.accept(kept);
        }
    }

    private byte[] withoutWarning(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        Matcher line = LINE.matcher(text);
        while (searching && line.lookingAt()) {
            if (line.group(1).equals(WARNING)) {
                searching = false;
                return (text.substring(0, line.start()) + text.substring(line.end())).getBytes(ISO_8859_1);
            }
            searching = inLine || JVM_NOTE.matcher(line.group(1)).lookingAt();
            inLine = false;
            line.region(line.end(), text.length());
        }
        inLine = !text.endsWith("\n");
        return bytes;
    }
}

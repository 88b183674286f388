package org.jshmem.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.bootstrap.job.RankAndSize;
import org.jshmem.mca.text.TextFile;

/** The little of PMI-1 that spreads one value from rank 0. Each message is a line of {@code key=value} pairs. */
public final class PmiClient {
    static final int MAX_LINE = 4096;
    /** Slurm reads a request with one read of 1,024 bytes, which must hold the key and the store's name too. */
    private static final int CHUNK = 512;

    private static final char MORE = '+';
    private static final char LAST = '.';

    private final InputStream in;
    private final OutputStream out;

    public PmiClient(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    /** Over PMI_PORT a client first says who it is, and is told its place. */
    public RankAndSize introduce(String id) throws IOException {
        var _ = call("initack pmiid=" + id, "initack");
        Map<String, String> told = new HashMap<>();
        for (int line = 0; line < 3; line++) {
            told.putAll(expect("set"));
        }
        return RankAndSize.read(told, "rank", "size");
    }

    /**
     * Collective, and the whole of a session: gives every rank what rank 0 passes. It ends with {@code finalize}, after
     * which starters go by exit statuses instead of killing the job at the first exit.
     */
    public String broadcast(int rank, String value) throws IOException {
        var _ = call("init pmi_version=1 pmi_subversion=1", "response_to_init");
        String store = "kvsname=" + field(call("get_my_kvsname", "my_kvsname"), "kvsname") + " key=jshmem-";
        for (int from = 0; rank == 0 && from < value.length(); from += CHUNK) {
            int to = Math.min(from + CHUNK, value.length());
            String chunk = value.substring(from, to) + (to < value.length() ? MORE : LAST);
            var _ = call("put " + store + from + " value=" + chunk, "put_result");
        }
        var _ = call("barrier_in", "barrier_out");
        String result = rank == 0 ? value : fetch(store);
        var _ = call("finalize", "finalize_ack");
        return result;
    }

    static Map<String, String> parse(String line) {
        Map<String, String> fields = new HashMap<>();
        for (String pair : line.strip().split(" ")) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                fields.put(pair.substring(0, equals), pair.substring(equals + 1));
            }
        }
        return fields;
    }

    private String fetch(String store) throws IOException {
        StringBuilder value = new StringBuilder();
        while (value.length() < MAX_LINE) {
            String chunk = field(call("get " + store + value.length(), "get_result"), "value");
            value.append(chunk, 0, chunk.length() - 1);
            if (chunk.length() <= CHUNK || chunk.charAt(CHUNK) != MORE) {
                return value.toString();
            }
        }
        throw new ProtocolException("it holds a value of more than " + MAX_LINE + " bytes");
    }

    private Map<String, String> call(String request, String reply) throws IOException {
        out.write(("cmd=" + request + "\n").getBytes(ISO_8859_1));
        return expect(reply);
    }

    private Map<String, String> expect(String command) throws IOException {
        Map<String, String> fields = parse(readLine());
        if (!command.equals(fields.get("cmd"))
                || !fields.getOrDefault("rc", "0").equals("0")) {
            // Not the whole line, which may hold the secret.
            throw new ProtocolException("expected " + command + ", but it answered "
                    + TextFile.excerpt(fields.get("cmd") + " rc=" + fields.getOrDefault("rc", "0") + " "
                                    + fields.getOrDefault("msg", ""))
                            .strip());
        }
        return fields;
    }

    private static String field(Map<String, String> fields, String key) throws ProtocolException {
        String value = fields.getOrDefault(key, "");
        if (value.isEmpty()) {
            throw new ProtocolException("its answer has no " + key);
        }
        return value;
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("it hung up");
            }
            if (line.length() == MAX_LINE) {
                throw new ProtocolException("it sent a line of more than " + MAX_LINE + " bytes");
            }
            line.append((char) next);
        }
        return line.toString();
    }
}

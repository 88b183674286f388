package org.jshmem.bootstrap.hub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.pmi.PmiClient;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.HostAndPort;
import org.jshmem.net.InterfaceList;
import org.jshmem.net.JobSecret;
import org.jshmem.net.PortRange;
import org.junit.jupiter.api.Test;

/** Each parser, given damaged copies of good input, either accepts or refuses in its one declared way. */
class ParserFuzzTest {
    private static final int ROUNDS = 3000;

    private interface Parser {
        Object parse(byte[] input) throws Exception;
    }

    @Test
    void messages() {
        HubMessage message = HubMessage.of(JobEnding.failure(3, "summary", "d\u00E9tail"));
        fuzz(
                message.encode(),
                input -> {
                    ByteBuffer bytes = ByteBuffer.wrap(input);
                    int length = HubMessage.checkLength(input.length < 4 ? 0 : bytes.getInt(), bytes.remaining());
                    return HubMessage.decode(bytes.slice(4, length));
                },
                ProtocolException.class);
    }

    @Test
    void pmiReplies() {
        String replies = """
                cmd=initack
                cmd=set size=3
                cmd=set rank=1
                cmd=set debug=0
                cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1
                cmd=my_kvsname kvsname=k
                cmd=barrier_out
                cmd=get_result rc=0 msg=success value=abc.
                cmd=finalize_ack
                """;
        fuzz(
                replies.getBytes(ISO_8859_1),
                input -> {
                    PmiClient client = new PmiClient(new ByteArrayInputStream(input), OutputStream.nullOutputStream());
                    return client.introduce("1") + client.broadcast(1, "");
                },
                IOException.class,
                Fault.class);
    }

    @Test
    void contacts() {
        List<InetAddress> addresses = List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"));
        fuzzText(new HubContact(addresses, 5000, JobSecret.decode("5a".repeat(32))).encode(), HubContact::decode);
    }

    @Test
    void settings() {
        fuzzText("eth0,ib*,10.1.0.0/16,fd00::/8", InterfaceList::parse);
        fuzzText("50000-50099", PortRange::parse);
        fuzzText("[fd00::1]:5000", HostAndPort::parse);
    }

    private static void fuzzText(String good, Function<String, Object> parser) {
        fuzz(
                good.getBytes(ISO_8859_1),
                input -> parser.apply(new String(input, ISO_8859_1)),
                IllegalArgumentException.class);
    }

    private static void fuzz(byte[] good, Parser parser, Class<?>... refusals) {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] input = damage(good, round % 4, random);
            try {
                assertThat(parser.parse(input)).isNotNull();
            } catch (Exception e) {
                assertThat(e).as(Arrays.toString(input)).isInstanceOfAny(refusals);
                assertThat(input).isNotEqualTo(good);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(ROUNDS / 10);
    }

    private static byte[] damage(byte[] good, int edits, Random random) {
        byte[] input = good.clone();
        for (int i = 0; i < edits && input.length > 0; i++) {
            int at = random.nextInt(input.length);
            switch (random.nextInt(4)) {
                case 0 -> input = Arrays.copyOf(input, at);
                case 1 -> input[at] = good[random.nextInt(good.length)];
                case 2 -> input[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                default -> input[at] = (byte) random.nextInt();
            }
        }
        return input;
    }
}

package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jshmem.ExactSum;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.junit.jupiter.api.Test;

class LibraryValuesTest {
    private record Ledger(
            BigInteger whole,
            List<BigDecimal> amounts,
            UUID id,
            Instant at,
            Duration took,
            LocalDate day,
            LocalDateTime time) {}

    private static final Ledger ORDINARY = new Ledger(
            BigInteger.valueOf(-129),
            List.of(new BigDecimal("2.50")),
            new UUID(1, 2),
            Instant.ofEpochSecond(3, 4),
            Duration.ofSeconds(-5, 6),
            LocalDate.of(1970, 1, 8),
            LocalDateTime.of(1970, 1, 9, 0, 0, 0, 9));

    private static <T> byte[] bytes(Class<T> type, T value) {
        ValueWriter out = new ValueWriter();
        ValueType.of(type).write(value, out);
        return out.toByteArray();
    }

    private static ExactSum sumOf(double... values) {
        ExactSum sum = new ExactSum();
        sum.add(values, 0, values.length);
        return sum;
    }

    private static ExactSum copy(ExactSum sum) {
        return ValueType.of(ExactSum.class).read(new ValueReader(bytes(ExactSum.class, sum)));
    }

    @ShmemTest(pes = 3)
    void extremesAndNullsArriveUnchanged(Shmem shmem) {
        List<Ledger> all = List.of(
                new Ledger(
                        BigInteger.TWO.pow(5000).negate(),
                        List.of(BigDecimal.ZERO, new BigDecimal("1E+2000000000"), new BigDecimal("0.10")),
                        new UUID(-1, Long.MIN_VALUE),
                        Instant.MIN,
                        Duration.ofSeconds(Long.MIN_VALUE),
                        LocalDate.MIN,
                        LocalDateTime.MIN),
                new Ledger(
                        BigInteger.ZERO,
                        List.of(),
                        null,
                        Instant.MAX,
                        Duration.ofSeconds(Long.MAX_VALUE, 999_999_999),
                        LocalDate.MAX,
                        LocalDateTime.MAX),
                ORDINARY);
        assertThat(shmem.world().collect(Ledger.class, all.get(shmem.myPe()))).isEqualTo(all);
    }

    @ShmemTest(pes = 3)
    void fractionsAreSpreadOverTheirOwners(Shmem shmem) {
        assertThat(IntStream.range(0, 100)
                        .map(i -> shmem.world().ownerOf(BigDecimal.class, BigDecimal.valueOf(i, 3)))
                        .distinct())
                .hasSize(3);
    }

    @Test
    void theStoredBytesNeverChange() {
        assertThat(HexFormat.of().formatHex(bytes(Ledger.class, ORDINARY)))
                .isEqualTo("01" + "0102ff7f" + "0101" + "010200fa02000000" + "0101000000000000000200000000000000"
                        + "01030000000000000004000000" + "01fbffffffffffffff06000000" + "010700000000000000"
                        + "0108000000000000000900000000000000");
        // -1 is -2^18 of digit 33, which is worth 2^-18.
        assertThat(HexFormat.of().formatHex(bytes(ExactSum.class, sumOf(-1)))).isEqualTo("01012121" + "0000fcff");
    }

    @Test
    void anExactSumLosesNoBit() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            double[] values = random.longs(1 + round % 4)
                    .mapToDouble(bits -> Double.longBitsToDouble(bits & ~(1L << 52)))
                    .toArray();
            ExactSum copy = copy(sumOf(values));
            for (int i = 1; i < values.length; i++) {
                copy.add(-values[i]);
            }
            assertThat(copy.value()).isEqualTo(values[0]);
        }
        ExactSum huge = copy(sumOf(Double.MAX_VALUE, Double.MAX_VALUE));
        huge.add(-Double.MAX_VALUE);
        assertThat(huge.value()).isEqualTo(Double.MAX_VALUE);
        assertThat(copy(sumOf()).value()).isZero();
        assertThat(copy(sumOf(-Double.MIN_VALUE)).value()).isEqualTo(-Double.MIN_VALUE);
        assertThat(copy(sumOf(1, Double.NEGATIVE_INFINITY)).value()).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(copy(sumOf(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY))
                        .value())
                .isNaN();
    }
}

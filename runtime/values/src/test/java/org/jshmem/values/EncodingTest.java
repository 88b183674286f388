package org.jshmem.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EncodingTest {
    private enum Suit {
        CLUBS,
        HEARTS {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    private sealed interface Term permits Atom, Branch {}

    private sealed interface Atom extends Term permits Blank, Primitives, Boxes, Sign {}

    private enum Sign implements Atom {
        PLUS,
        MINUS
    }

    private record Blank() implements Atom {}

    private record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) implements Atom {}

    private record Boxes(Boolean z, Byte b, Character c, Short s, Integer i, Long j, Float f, Double d, Suit suit)
            implements Atom {}

    private record Branch(String label, List<Term> list, Set<String> set, Map<Long, List<Term>> map) implements Term {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Tables(
            boolean[] z, byte[] b, char[] c, short[] s, int[][] i, float[] f, double[] d, List<String>[] lists) {}

    private record Chain(Chain next) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Nest(Nest[] inner) {}

    private record Positive(int n, String after) {
        Positive {
            if (n < 0) {
                throw new ArithmeticException("negative");
            }
        }
    }

    @Property(tries = 300, seed = "18")
    void anyValueComesBackEqualWithItsBitsAndItsOrder(@ForAll long seed) {
        Term term = term(new Random(seed), 4);
        byte[] bytes = encode(Term.class, term);
        Term copy = decode(Term.class, bytes);
        assertThat(copy).isEqualTo(term).hasToString(String.valueOf(term));
        assertThat(encode(Term.class, copy)).isEqualTo(bytes);
    }

    @Property(tries = 60, seed = "18")
    void anyTruncationIsRefused(@ForAll long seed) {
        byte[] bytes = encode(Term.class, term(new Random(seed), 2));
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> decode(Term.class, cut))
                    .isInstanceOf(MalformedValueException.class)
                    .hasMessageContaining("are left");
        }
    }

    @Property(tries = 1000, seed = "18")
    void alteredBytesAreRefusedOrAreAnotherValueInLittleMemory(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = encode(Term.class, term(random, 3));
        // The first use links the codecs, which allocates.
        decode(Term.class, bytes);
        for (int i = random.nextInt(3); i >= 0; i--) {
            bytes[random.nextInt(bytes.length)] ^= (byte) random.nextInt(1, 256);
        }
        long before = allocated();
        try {
            Term other = decode(Term.class, bytes);
            assertThat(encode(Term.class, other).length).isLessThanOrEqualTo(bytes.length);
        } catch (MalformedValueException e) {
            assertThat(e).hasMessageStartingWith("damaged value at byte ");
        }
        assertThat(allocated() - before).isLessThan(4 << 20);
    }

    @Test
    void nestedClaimsOfAllTheInputTakeLittleMemory() {
        ValueWriter out = new ValueWriter();
        while (out.size() < 1 << 20) {
            out.putBoolean(true);
            out.putBoolean(true);
            out.putCount(1 << 19);
        }
        byte[] bytes = out.toByteArray();
        ValueType.of(Nest.class);
        long before = allocated();
        assertThatThrownBy(() -> decode(Nest.class, bytes)).hasMessageContaining("nested more than 10000 levels");
        assertThat(allocated() - before).isLessThan(16 << 20);
    }

    @Test
    void theFormatIsFixed() {
        Term term = new Branch(
                "é",
                Arrays.asList(
                        null, Sign.MINUS, new Blank(), new Primitives(true, (byte) 2, 'c', (short) 4, 5, 6, 1, -2)),
                Set.of("\ud800"),
                Map.of(7L, List.of()));
        assertThat(HexFormat.of().formatHex(encode(Term.class, term)))
                .isEqualTo("0101" + "0102e9" + "0104" + "00" + "01000301" + "01000000" + "010001"
                        + "0102630004000500000006000000000000000000803f00000000000000c0" + "0101010300d8"
                        + "0101" + "010700000000000000" + "0100");
        assertThat(HexFormat.of().formatHex(encode(short[].class, new short[300])))
                .startsWith("01ac020000");
    }

    @Test
    @SuppressWarnings("unchecked")
    void arraysKeepTheirElementsAndClasses() {
        Tables tables = new Tables(
                new boolean[] {true, false},
                new byte[] {-1},
                new char[] {'\udfff'},
                new short[0],
                new int[][] {{1, 2}, null},
                new float[] {Float.intBitsToFloat(0x7fc00123)},
                new double[] {-0.0, Double.longBitsToDouble(0xfff0000000000001L)},
                (List<String>[]) new List<?>[] {List.of("a"), null});
        Tables copy = decode(Tables.class, encode(Tables.class, tables));
        assertThat(Arrays.deepToString(new Object[] {copy.z, copy.b, copy.c, copy.s, copy.i, copy.lists}))
                .isEqualTo("[[true, false], [-1], [\udfff], [], [[1, 2], null], [[a], null]]");
        assertThat(Float.floatToRawIntBits(copy.f[0])).isEqualTo(0x7fc00123);
        assertThat(Arrays.stream(copy.d).mapToLong(Double::doubleToRawLongBits))
                .containsExactly(Long.MIN_VALUE, 0xfff0000000000001L);
        assertThat(copy.lists[0].add("changeable")).isTrue();
    }

    @Test
    void depthHasALimitThatACycleMeets() {
        Chain chain = new Chain(null);
        for (int i = 0; i < ValueType.MAX_DEPTH; i++) {
            chain = new Chain(chain);
        }
        byte[] deepest = encode(Chain.class, chain);
        assertThat(encode(Chain.class, decode(Chain.class, deepest))).isEqualTo(deepest);
        Chain tooDeep = new Chain(chain);
        assertThatThrownBy(() -> encode(Chain.class, tooDeep)).hasMessageContainingAll("Chain", "10000 levels");

        Branch cycle = new Branch("", null, null, new LinkedHashMap<>());
        cycle.map().put(1L, List.of(cycle));
        ValueWriter out = new ValueWriter();
        assertThatThrownBy(() -> ValueType.of(Term.class).write(cycle, out))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cycle");
        assertThat(out.size()).isZero();
        cycle.map().clear();
        Term deep = cycle;
        for (int i = 0; i < ValueType.MAX_DEPTH; i++) {
            deep = new Branch("", null, null, Map.of(1L, List.of(deep)));
        }
        ValueType.of(Term.class).write(deep, out);
        assertThat(encode(Term.class, decode(Term.class, out.toByteArray()))).isEqualTo(out.toByteArray());
    }

    @Property(tries = 200, seed = "19")
    void depthChangesNoByteOfAValueOrOfAKey(@ForAll long seed) {
        Term term = term(new Random(seed), 3);
        Term buried = term;
        for (int i = 0; i < 150; i++) {
            buried = new Branch("", List.of(buried), null, null);
        }
        for (boolean forKey : List.of(false, true)) {
            ValueWriter shallow = new ValueWriter(forKey);
            ValueWriter deep = new ValueWriter(forKey);
            ValueType.of(Term.class).write(term, shallow);
            ValueType.of(Term.class).write(buried, deep);
            assertThat(HexFormat.of().formatHex(deep.toByteArray()))
                    .isEqualTo("010101000101".repeat(150)
                            + HexFormat.of().formatHex(shallow.toByteArray())
                            + "0000".repeat(150));
        }
        byte[] bytes = encode(Term.class, buried);
        assertThat(encode(Term.class, decode(Term.class, bytes))).isEqualTo(bytes);
        ValueReader in = new ValueReader(bytes);
        assertThat(in.getBoolean()).isTrue();
        ValueType.of(Term.class).skip(in);
        assertThat(in.hasMore()).isFalse();
    }

    @Test
    @SuppressWarnings("ArrayRecordComponent")
    void aDeepValueIsRebuiltOnceAndOnTheCallersThread() {
        record Counted(Counted[] inner) {
            static final ThreadLocal<Integer> MADE = ThreadLocal.withInitial(() -> 0);

            Counted {
                MADE.set(MADE.get() + 1);
            }
        }
        Counted chain = null;
        for (int i = 0; i < 5000; i++) {
            chain = new Counted(new Counted[] {new Counted(null), chain});
        }
        Counted.MADE.set(0);
        decode(Counted.class, encode(Counted.class, chain));
        assertThat(Counted.MADE.get()).isEqualTo(10_000);
    }

    @Test
    void sizeHasALimit() {
        assertThatThrownBy(() -> new ValueWriter().reserve(1 << 29, Long.BYTES)).hasMessageContaining("limit is 1 GiB");
        ValueWriter out = new ValueWriter();
        out.putLong(0);
        assertThatThrownBy(() -> out.reserve(1 << 30, 1)).hasMessageContaining("1073741832 bytes or more");
    }

    @Test
    void aValueThatItsConstructorRefusesCanBeSkipped() {
        ValueWriter out = new ValueWriter();
        ValueType<Positive> type = ValueType.of(Positive.class);
        type.codec().write(new Positive(1, "text"), out);
        byte[] bytes = out.toByteArray();
        bytes[3] = -1;
        assertThatThrownBy(() -> type.codec().read(new ValueReader(bytes))).isInstanceOf(ArithmeticException.class);
        ValueReader in = new ValueReader(bytes);
        type.skip(in);
        assertThat(in.position()).isEqualTo(bytes.length);
    }

    @Test
    void equalKeysHashAlike() {
        ValueType<Term> type = ValueType.of(Term.class);
        Map<Long, List<Term>> map = new LinkedHashMap<>(Map.of(1L, List.of(), 2L, List.of(Sign.PLUS)));
        LinkedHashSet<String> set = new LinkedHashSet<>(List.of("a", "b", "c"));
        assertThat(type.hash(new Branch("", null, set, map)))
                .isEqualTo(type.hash(new Branch("", null, set.reversed(), new LinkedHashMap<>(map).reversed())))
                .isNotEqualTo(type.hash(new Branch("", null, Set.of("a", "b"), map)));
        ValueType<Double> doubles = ValueType.of(Double.class);
        assertThat(doubles.hash(Double.longBitsToDouble(-1))).isEqualTo(doubles.hash(Double.NaN));
        assertThat(ValueType.of(Integer.class).hash(5)).isEqualTo(KeyHash.of(5));
        assertThat(ValueType.of(String.class).hash("five")).isEqualTo(KeyHash.of("five"));
    }

    @Test
    void hashesSpreadRegularKeys() {
        record Cell(int x, int y) {}
        int[][] counts = new int[3][16];
        for (int i = 0; i < 16_000; i++) {
            counts[0][KeyHash.bucket(KeyHash.of((long) i << 32), 16)]++;
            counts[1][KeyHash.bucket(KeyHash.of("key" + i), 16)]++;
            counts[2][KeyHash.bucket(ValueType.of(Cell.class).hash(new Cell(i / 128, i % 128)), 16)]++;
        }
        assertThat(Stream.of(counts).flatMapToInt(IntStream::of)).allMatch(count -> Math.abs(count - 1000) < 130);
        assertThat(KeyHash.of(0)).as("SplitMix64's first output").isEqualTo(0xE220A8397B1DCDAFL);
    }

    private static <T> byte[] encode(Class<T> type, T value) {
        ValueWriter out = new ValueWriter();
        ValueType.of(type).write(value, out);
        return out.toByteArray();
    }

    private static <T> T decode(Class<T> type, byte[] bytes) {
        return ValueType.of(type).read(new ValueReader(bytes));
    }

    private static long allocated() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    private static Term term(Random r, int depth) {
        long bits = r.nextLong();
        // Half of the floating-point numbers are NaNs with payloads.
        long nan = r.nextBoolean() ? 0x7FF8_0000_7FC0_0000L : 0;
        float f = Float.intBitsToFloat((int) (bits | nan));
        double d = Double.longBitsToDouble(bits | nan);
        return switch (r.nextInt(depth == 0 ? 4 : 10)) {
            case 0 -> new Blank();
            case 1 -> Sign.values()[r.nextInt(2)];
            case 2 -> new Primitives(bits < 0, (byte) bits, (char) bits, (short) bits, (int) bits, bits, f, d);
            case 3 -> new Boxes(bits < 0, (byte) bits, (char) bits, null, (int) bits, bits, f, d, Suit.HEARTS);
            default -> {
                Map<Long, List<Term>> map = new LinkedHashMap<>();
                some(r, r::nextLong).forEach(key -> map.put(key, some(r, () -> term(r, depth - 1))));
                yield new Branch(
                        text(r), some(r, () -> term(r, depth - 1)), new LinkedHashSet<>(some(r, () -> text(r))), map);
            }
        };
    }

    private static String text(Random r) {
        int[] chars = r.ints(r.nextInt(70), 0, r.nextBoolean() ? 256 : 65536).toArray();
        return new String(chars, 0, chars.length);
    }

    private static <T> List<T> some(Random r, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (int left = r.nextInt(4); left > 0; left--) {
            list.add(r.nextInt(6) == 0 ? null : element.get());
        }
        return list;
    }
}

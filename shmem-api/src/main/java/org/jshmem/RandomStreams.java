package org.jshmem;

import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import org.jshmem.runtime.Checks;
import org.jshmem.values.KeyHash;

/**
 * Independent streams of random numbers, one for each id. Name a stream after what it is for, such as a particle and a
 * step, and never after a PE: the program then draws the same numbers on any PE count. OpenSHMEM has no counterpart, and
 * nothing here is collective. Immutable.
 *
 * {@snippet :
 * RandomStreams streams = RandomStreams.of(42);
 * double kick = streams.stream(particle, step).nextGaussian();
 * }
 *
 * <p>A stream is the JDK's {@code L64X128MixRandom}, made from 32 bytes: four big-endian words, of which word {@code k}
 * starts as {@code k}. The seed, the length of the id, and each of its numbers {@code n} in turn then change each word
 * {@code w} to {@code mix(w + mix(n))}, where {@code mix(x)} is {@code new SplittableRandom(x).nextLong()}. So two ids
 * differ in the generator's additive parameter as well as in its state.
 *
 * <p>{@code nextLong()} and {@code nextDouble()} give the same numbers in every release. The other methods derive theirs
 * as the JDK in use does. The numbers are not fit for cryptography.
 */
public final class RandomStreams {
    private static final RandomGeneratorFactory<RandomGenerator> GENERATORS =
            RandomGeneratorFactory.of("L64X128MixRandom");
    private static final int WORDS = 4;

    private final long seed;

    private RandomStreams(long seed) {
        this.seed = seed;
    }

    /**
     * {@return the streams of a seed}
     *
     * @param seed any number
     */
    public static RandomStreams of(long seed) {
        return new RandomStreams(seed);
    }

    /**
     * Makes a generator that depends only on the seed and the id. It is cheap to make, and is for one thread at a time.
     *
     * @param id any numbers; ids that differ in a number, in order or in length name different streams
     * @return a new generator, at the start of the stream
     */
    public RandomGenerator stream(long... id) {
        Checks.notNull("id", id);
        ByteBuffer state = ByteBuffer.allocate(WORDS * Long.BYTES);
        for (int k = 0; k < WORDS; k++) {
            long word = absorb(absorb(k, seed), id.length);
            for (long number : id) {
                word = absorb(word, number);
            }
            state.putLong(word);
        }
        return GENERATORS.create(state.array());
    }

    private static long absorb(long word, long number) {
        return KeyHash.of(word + KeyHash.of(number));
    }
}

package org.jshmem.values;

/** Well-spread hashes that are the same in every JVM. They decide where programs keep their data, so they never change. */
public final class KeyHash {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private KeyHash() {}

    /** One step of SplitMix64. */
    public static long of(long key) {
        long bits = key + GOLDEN_RATIO;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    public static long of(String key) {
        long hash = key.length();
        for (int i = 0; i < key.length(); i++) {
            hash = add(hash, key.charAt(i));
        }
        return of(hash);
    }

    /** Which of so many equal parts of all hashes holds this one. */
    public static int bucket(long hash, int buckets) {
        return (int) Math.unsignedMultiplyHigh(hash, buckets);
    }

    static long of(byte[] bytes, int length) {
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = add(hash, bytes[i]);
        }
        return of(hash);
    }

    private static long add(long hash, int unit) {
        return Long.rotateLeft((hash ^ unit) * GOLDEN_RATIO, 29);
    }
}

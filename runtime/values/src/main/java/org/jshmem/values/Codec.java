package org.jshmem.values;

/**
 * Writes and reads the values of one type, null excepted. Codecs are records or hidden classes, whose fields the JIT
 * trusts, so a codec in a constant compiles to straight code.
 */
public interface Codec {
    void write(Object value, ValueWriter out);

    Object read(ValueReader in);
}

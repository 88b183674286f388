/**
 * Turns Java values into bytes and back. Start at {@link org.jshmem.values.ValueType}. Nothing here communicates.
 *
 * <p>Files hold these bytes, so the format is fixed, and is the same on every host. The bytes name no type and have no
 * checksum: whoever stores them keeps a {@link org.jshmem.values.TypeDescription} and a checksum beside them.
 *
 * <pre>
 * count            an unsigned number below 2^31: 7 bits a byte, low bits first, the top bit set on all but the last
 * primitive, box   its raw bits, little-endian; a boolean is one byte, 0 or 1
 * String           count (2 * length), then a byte per char, if all chars are below 256;
 *                  otherwise count (2 * length + 1), then two bytes per char
 * BigInteger       count (the length), then its bytes in two's complement, the highest first
 * BigDecimal       its unscaled value as a BigInteger, then its scale as an int
 * UUID             two longs, the more significant first
 * Instant          its second since 1970 as a long, then its nanosecond as an int; a Duration likewise
 * LocalDate        its day since 1970 as a long; a LocalDateTime adds its nanosecond of the day as a long
 * ExactSum         0, then a double that is not finite; or 1, count (first), count (last), and those digits as ints:
 *                  digit i is worth 2^(32 i - 1074), and only the last is signed
 * enum             count (the ordinal)
 * record           its components in order; one byte, 0, if it has none
 * sealed interface count (the member's index among the permitted types), then the member
 * array, List, Set count (the size), then the elements
 * Map              count (the size), then each key and its value
 * </pre>
 *
 * A value, component, element or key that is not a primitive starts with one byte: 0 for null, with nothing after it,
 * and 1 otherwise. So everything takes a byte at least, and a reader can refuse a size that its input cannot hold.
 */
@NullMarked
package org.jshmem.values;

import org.jspecify.annotations.NullMarked;

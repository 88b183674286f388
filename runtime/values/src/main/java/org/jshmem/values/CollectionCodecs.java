package org.jshmem.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The codecs of lists, sets and maps. None trusts a size enough to allocate for it. */
final class CollectionCodecs {
    private CollectionCodecs() {}

    record CollectionCodec(boolean isSet, Codec element) implements CompositeCodec {
        @Override
        public void write(Object value, ValueWriter out) {
            Collection<?> items = (Collection<?>) value;
            int left = items.size();
            out.putCount(left);
            List<byte[]> toSort = isSet && out.isForKey() ? new ArrayList<>() : null;
            for (Object item : items) {
                int start = out.size();
                out.putNullable(element, item);
                setAside(out, start, toSort);
                left--;
            }
            finish(out, left, toSort);
        }

        @Override
        public Object read(ValueReader in) {
            Collection<@Nullable Object> items = isSet ? new LinkedHashSet<>() : new ArrayList<>();
            for (int left = in.getSize(); left > 0; left--) {
                items.add(in.getNullable(element));
            }
            return items;
        }

        @Override
        public @Nullable Object[] writeHeader(Object value, ValueWriter out) {
            @Nullable Object[] items = ((Collection<?>) value).toArray();
            out.putCount(items.length);
            return items;
        }

        @Override
        public long readHeader(ValueReader in) {
            return in.getSize();
        }

        @Override
        public Codec partCodec(int index) {
            return element;
        }

        @Override
        public int partsPerUnorderedEntry() {
            return isSet ? 1 : 0;
        }

        @Override
        public Object assemble(List<@Nullable Object> items) {
            return isSet ? new LinkedHashSet<>(items) : items;
        }
    }

    record MapCodec(Codec keys, Codec values) implements CompositeCodec {
        @Override
        public void write(Object value, ValueWriter out) {
            Map<?, ?> map = (Map<?, ?>) value;
            int left = map.size();
            out.putCount(left);
            List<byte[]> toSort = out.isForKey() ? new ArrayList<>() : null;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                int start = out.size();
                out.putNullable(keys, entry.getKey());
                out.putNullable(values, entry.getValue());
                setAside(out, start, toSort);
                left--;
            }
            finish(out, left, toSort);
        }

        @Override
        public Object read(ValueReader in) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int left = in.getSize(); left > 0; left--) {
                map.put(in.getNullable(keys), in.getNullable(values));
            }
            return map;
        }

        @Override
        public @Nullable Object[] writeHeader(Object value, ValueWriter out) {
            List<@Nullable Object> parts = new ArrayList<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                parts.add(entry.getKey());
                parts.add(entry.getValue());
            }
            out.putCount(parts.size() / 2);
            return parts.toArray();
        }

        @Override
        public long readHeader(ValueReader in) {
            return 2L * in.getSize();
        }

        @Override
        public Codec partCodec(int index) {
            return index % 2 == 0 ? keys : values;
        }

        @Override
        public int partsPerUnorderedEntry() {
            return 2;
        }

        @Override
        public Object assemble(List<@Nullable Object> parts) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < parts.size(); i += 2) {
                map.put(parts.get(i), parts.get(i + 1));
            }
            return map;
        }
    }

    /** In a key, takes an entry's bytes out of the writer until {@link #finish} can sort them. */
    static void setAside(ValueWriter out, int start, @Nullable List<byte[]> toSort) {
        if (toSort != null) {
            toSort.add(Arrays.copyOfRange(out.array(), start, out.size()));
            out.truncate(start);
        }
    }

    static void finish(ValueWriter out, int missing, @Nullable List<byte[]> toSort) {
        if (missing != 0) {
            throw new ConcurrentModificationException("a collection changed its size while it was being sent");
        }
        if (toSort != null) {
            toSort.sort(Arrays::compare);
            toSort.forEach(out::putBytes);
        }
    }
}

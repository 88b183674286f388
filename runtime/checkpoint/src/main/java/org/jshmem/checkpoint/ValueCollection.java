package org.jshmem.checkpoint;

import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/** A list or a map of the program's, as a sequence of items. */
public sealed interface ValueCollection<T> {
    SavedEntry.EntryKind kind();

    /** The types of the values that make up an item. */
    List<ValueType<?>> types();

    Iterable<T> items();

    void write(T item, ValueWriter out);

    T read(ValueReader in);

    int owner(T item);

    /** Throws UnsupportedOperationException if {@link #clear} or {@link #addAll} would. */
    void requireChangeable();

    /** Throws if {@link #addAll} would refuse this item, and changes nothing. It may trust all but the first. */
    void requireAccepts(T item, boolean isFirst);

    void clear();

    void addAll(List<T> more);

    /** A list, whose items are its values. */
    @SuppressWarnings("NullAway") // A null comes back only where the program gave one.
    record ValueList<T>(ValueType<T> type, List<T> items, ToIntFunction<? super T> itemOwner)
            implements ValueCollection<T> {
        @Override
        public SavedEntry.EntryKind kind() {
            return SavedEntry.EntryKind.LIST;
        }

        @Override
        public List<ValueType<?>> types() {
            return List.of(type);
        }

        @Override
        public void write(T item, ValueWriter out) {
            type.write(item, out);
        }

        @Override
        public T read(ValueReader in) {
            return type.read(in);
        }

        @Override
        public int owner(T item) {
            return itemOwner.applyAsInt(item);
        }

        @Override
        public void requireChangeable() {
            if (!items.isEmpty()) {
                items.add(items.removeLast());
                return;
            }
            try {
                items.add(null);
            } catch (NullPointerException _) {
                // It refuses only nulls.
            }
            items.clear();
        }

        @Override
        public void requireAccepts(T item, boolean isFirst) {
            if (item == null) {
                items.add(null);
                items.removeLast();
            }
        }

        @Override
        public void clear() {
            items.clear();
        }

        @Override
        public void addAll(List<T> more) {
            items.addAll(more);
        }
    }

    /** A map, whose items are a key and then its value. */
    @SuppressWarnings("NullAway")
    record ValueMap<K, V>(
            ValueType<K> keyType, ValueType<V> valueType, Map<K, V> map, ToIntFunction<? super K> keyOwner)
            implements ValueCollection<Map.Entry<K, V>> {
        @Override
        public SavedEntry.EntryKind kind() {
            return SavedEntry.EntryKind.MAP;
        }

        @Override
        public List<ValueType<?>> types() {
            return List.of(keyType, valueType);
        }

        @Override
        public Iterable<Map.Entry<K, V>> items() {
            return map.entrySet();
        }

        @Override
        public void write(Map.Entry<K, V> item, ValueWriter out) {
            keyType.write(item.getKey(), out);
            valueType.write(item.getValue(), out);
        }

        @Override
        public Map.Entry<K, V> read(ValueReader in) {
            return new AbstractMap.SimpleImmutableEntry<>(keyType.read(in), valueType.read(in));
        }

        @Override
        public int owner(Map.Entry<K, V> item) {
            return keyOwner.applyAsInt(item.getKey());
        }

        @Override
        public void requireChangeable() {
            map.putAll(Map.of());
        }

        @Override
        public void requireAccepts(Map.Entry<K, V> item, boolean isFirst) {
            if (isFirst || item.getKey() == null || item.getValue() == null) {
                boolean had = map.containsKey(item.getKey());
                V old = map.put(item.getKey(), item.getValue());
                var _ = had ? map.put(item.getKey(), old) : map.remove(item.getKey());
            }
        }

        @Override
        public void clear() {
            map.clear();
        }

        @Override
        public void addAll(List<Map.Entry<K, V>> more) {
            more.forEach(item -> map.put(item.getKey(), item.getValue()));
        }
    }
}

package org.jshmem.checkpoint;

import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** A list or a map of the program's, as a sequence of items. */
public sealed interface ValueCollection<T> {
    SavedEntry.EntryKind kind();

    /** The types of the values that make up an item. */
    List<ValueType<?>> types();

    Iterable<T> items();

    void write(T item, ValueWriter out);

    T read(ValueReader in);

    int owner(T item);

    /** Changes nothing yet, and returns what replaces the contents by these items, which are in the order of saving. */
    Runnable replacement(String title, List<List<T>> restored);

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
        public Runnable replacement(String title, List<List<T>> restored) {
            return () -> {
                items.clear();
                restored.forEach(items::addAll);
            };
        }
    }

    /** A map, whose items are a key and then its value. Without a merge function, it refuses a key that comes twice. */
    @SuppressWarnings("NullAway")
    record ValueMap<K, V>(
            ValueType<K> keyType,
            ValueType<V> valueType,
            Map<K, V> map,
            ToIntFunction<? super K> keyOwner,
            @Nullable BinaryOperator<V> merge)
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
        public Runnable replacement(String title, List<List<Map.Entry<K, V>>> restored) {
            // A sorted map has its own idea of which keys are the same.
            Map<K, V> merged = map instanceof SortedMap<K, V> sorted
                    ? new TreeMap<>(sorted.comparator())
                    : LinkedHashMap.newLinkedHashMap(
                            restored.stream().mapToInt(List::size).sum());
            for (List<Map.Entry<K, V>> items : restored) {
                items.forEach(item -> put(title, merged, item.getKey(), item.getValue()));
                items.clear();
            }
            return () -> {
                map.clear();
                map.putAll(merged);
            };
        }

        private void put(String title, Map<K, V> merged, K key, V value) {
            int before = merged.size();
            V earlier = merged.put(key, value);
            if (merged.size() == before) {
                if (merge == null) {
                    throw Fault.badInput("several PEs saved the key '" + TextFile.excerpt(String.valueOf(key))
                            + "' of " + title + ". Give addMap a merge function, such as Long::sum for partial"
                            + " counts, or (a, b) -> a for copies.");
                }
                merged.put(key, merge.apply(earlier, value));
            }
        }
    }
}

package org.jshmem.loops.reader;

import java.lang.reflect.Executable;
import java.util.Iterator;
import java.util.List;

/** The reader reads this in place of a list's own iterator, so that a for-each loop becomes one over the indexes. */
final class ListCursor implements Iterator<Object> {
    static final Executable OVER =
            ProgramClasses.method(ListCursor.class, "over", "(Ljava/util/List;)Ljava/util/Iterator;");

    private final List<?> list;
    private int index;

    private ListCursor(List<?> list) {
        this.list = list;
    }

    static Iterator<Object> over(List<?> list) {
        return new ListCursor(list);
    }

    @Override
    public boolean hasNext() {
        return index < list.size();
    }

    @Override
    public Object next() {
        return list.get(index++);
    }
}

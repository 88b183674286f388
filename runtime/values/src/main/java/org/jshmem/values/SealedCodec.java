package org.jshmem.values;

import java.util.List;

/** The codec of a sealed interface, given its members and their codecs in the same order. */
record SealedCodec(Class<?> type, List<Class<?>> members, List<Codec> codecs) implements Codec {
    @Override
    public void write(Object value, ValueWriter out) {
        writeMember(value, out).write(value, out);
    }

    @Override
    public Object read(ValueReader in) {
        return readMember(in).read(in);
    }

    /** Writes which member the value is, and returns that member's codec. */
    Codec writeMember(Object value, ValueWriter out) {
        Object member = type.cast(value);
        int index = 0;
        while (!members.get(index).isInstance(member)) {
            index++;
        }
        out.putCount(index);
        return codecs.get(index);
    }

    Codec readMember(ValueReader in) {
        return codecs.get(in.getIndex(codecs.size(), "member"));
    }
}

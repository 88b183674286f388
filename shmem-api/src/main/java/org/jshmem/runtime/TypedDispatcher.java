package org.jshmem.runtime;

import java.lang.invoke.MethodHandles;
import org.jshmem.Mailbox;
import org.jshmem.mailbox.MessageBatch;
import org.jshmem.mailbox.MessageDispatcher;
import org.jshmem.mca.jvm.HiddenClasses;
import org.jshmem.values.Codec;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;

/** A template: {@link SpecializedClasses} copies it for each message type and class of handler. */
final class TypedDispatcher implements MessageDispatcher {
    private static final ValueType<?> TYPE = HiddenClasses.classData(MethodHandles.lookup(), ValueType.class);
    private static final Codec CODEC = TYPE.codec();

    private final Mailbox.Handler<Object> handler;

    TypedDispatcher(Mailbox.Handler<Object> handler) {
        this.handler = handler;
    }

    /** The reader goes to no code that is not inlined here, so the JIT keeps it in registers. */
    @Override
    public int dispatch(MessageBatch batch) {
        Mailbox.Handler<Object> target = handler;
        int from = batch.sender;
        ValueReader in = new ValueReader(batch.bytes);
        in.wrap(batch.bytes, batch.position, batch.size);
        int count = 0;
        try {
            for (; in.hasMore(); count++) {
                int start = in.position();
                Object message;
                try {
                    message = CODEC.read(in);
                } catch (Throwable e) {
                    // A record's constructor has thrown. The messages after this one are still good.
                    in.wrap(batch.bytes, endOfMessage(batch, start), batch.size);
                    throw e;
                }
                target.handle(message, from);
            }
        } finally {
            batch.position = in.position();
        }
        return count;
    }

    private static int endOfMessage(MessageBatch batch, int start) {
        ValueReader in = new ValueReader(batch.bytes);
        in.wrap(batch.bytes, start, batch.size);
        TYPE.skip(in);
        return in.position();
    }
}

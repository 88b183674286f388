package org.jshmem.runtime;

import java.lang.invoke.MethodHandles;
import org.jshmem.Mailbox;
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

    @Override
    public int dispatch(ValueReader in, int from) {
        Mailbox.Handler<Object> target = handler;
        int count = 0;
        for (; in.hasMore(); count++) {
            int start = in.position();
            Object message;
            try {
                message = CODEC.read(in);
            } catch (Throwable e) {
                // A record's constructor has thrown. The messages after this one are still good.
                in.rewind(start);
                TYPE.skip(in);
                throw e;
            }
            target.handle(message, from);
        }
        return count;
    }
}

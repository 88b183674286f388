package org.jshmem.mailbox;

import java.lang.invoke.MethodHandles;
import org.jshmem.Mailbox;
import org.jshmem.values.Codec;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;

/** A template: {@link SpecializedClasses} copies it for each message type and class of handler. */
final class TypedDispatcher implements MessageDispatcher {
    private static final ValueType<?> TYPE = SpecializedClasses.typeOf(MethodHandles.lookup());
    private static final Codec CODEC = TYPE.codec();

    @Override
    @SuppressWarnings("unchecked")
    public int dispatch(ValueReader in, Mailbox.Handler<?> handler, int from) {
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
            ((Mailbox.Handler<Object>) handler).handle(message, from);
        }
        return count;
    }
}

package org.jshmem.mailbox;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jshmem.runtime.Throwables;
import org.jshmem.values.ValueWriter;

/** A template: {@link SpecializedClasses} copies it for each message type. */
final class TypedMailbox<M> extends AbstractMailbox<M> {
    /** A handle is inlined even when a loop of polls gets compiled before this method has a profile. */
    private static final MethodHandle WRITE =
            SpecializedClasses.typeOf(MethodHandles.lookup()).writeHandle();

    TypedMailbox(MailboxParts<M> parts) {
        super(parts);
    }

    /** The message goes to no code that is not inlined here, so the JIT need not allocate it. */
    @Override
    public void send(M message, int pe) {
        if (message == null) {
            throw new NullPointerException("message is null");
        }
        Outbox out = outbox(pe);
        int start = out.size();
        try {
            WRITE.invokeExact((Object) message, (ValueWriter) out);
        } catch (Throwable e) {
            out.truncate(start);
            throw Throwables.rethrow(e);
        }
        if (out.size() >= out.limit) {
            afterSend(out);
        }
    }
}

package org.jshmem.mailbox;

import java.lang.invoke.MethodHandles;
import org.jshmem.runtime.Checks;
import org.jshmem.values.Codec;

/** A template: {@link SpecializedClasses} copies it for each message type. */
final class TypedMailbox<M> extends AbstractMailbox<M> {
    private static final Codec CODEC =
            SpecializedClasses.typeOf(MethodHandles.lookup()).codec();

    TypedMailbox(MailboxParts<M> parts) {
        super(parts);
    }

    /** The message goes to no code that is not inlined here, so the JIT need not allocate it. */
    @Override
    public void send(M message, int pe) {
        Outbox out = outbox(pe);
        int start = out.size();
        try {
            CODEC.write(Checks.notNull("message", message), out);
        } catch (Throwable e) {
            out.truncate(start);
            throw e;
        }
        if (out.size() >= out.limit) {
            afterSend(out);
        }
    }
}

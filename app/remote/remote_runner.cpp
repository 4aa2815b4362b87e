#include "remote/remote_runner.h"

#include "remote/remote_connection.h"

namespace launchscope {
namespace {

using record::Message;
using record::MessageKind;

/// A reply omits the program's input files and the consent to run without a sandbox, so they are copied from
/// the request.
void restoreProgramInputs(LaunchResult& result, const Message& requestMessage) {
    if (!requestMessage.request || !requestMessage.request->program) return;
    const ProgramOptions& sent = *requestMessage.request->program;
    const auto restore = [&](Request& request) {
        if (!request.program) return;
        request.program->inputFiles = sent.inputFiles;
        request.program->standardInput = sent.standardInput;
        request.program->isSandboxDisabled = sent.isSandboxDisabled;
    };
    restore(result.request);
    for (Finding& finding : result.findings) {
        if (finding.fixedRequest) restore(*finding.fixedRequest);
    }
}

class RemoteEngine {
public:
    explicit RemoteEngine(RemoteOptions options) : options_(std::move(options)) {}

    Machine getMachine(const TaskControl& control) try {
        // Reconnect silently if the connection closed between jobs, as at a Slurm time limit.
        if (connection_ && connection_->isDisconnected()) connection_.reset();
        if (!connection_)
            connection_ = std::make_unique<remote::RemoteConnection>(options_.command, options_.idleTimeout);
        return connection_->getMachine(control);
    } catch (const remote::ConnectionLostError&) {
        connection_.reset();
        throw;
    }

    LaunchResult run(const Request& request, const TaskControl& control, const Engine::Publish& publish) {
        return executeRequest({.kind = MessageKind::Run, .request = request}, &Message::result, control,
                              publish);
    }

    Sweep executeSweep(const SweepPlan& plan, const TaskControl& control,
                       const Runner::PublishSweep& publish) {
        return executeRequest({.kind = MessageKind::Sweep, .plan = plan}, &Message::sweep, control, publish);
    }

private:
    template <class Reply>
    Reply executeRequest(Message requestMessage, std::optional<Reply> Message::* replyField,
                         const TaskControl& control, const std::function<void(const Reply&)>& publish) {
        getMachine(control);
        requestMessage.taskId = ++lastJobId_;
        try {
            connection_->send(requestMessage);
            while (true) {
                Message message = connection_->receive(control);
                if (message.taskId != requestMessage.taskId) continue;
                if (message.kind == MessageKind::Progress) control.progress(message.text, message.fraction);
                if (message.kind == MessageKind::Failed) throwFailure(message);
                if (!(message.*replyField)) continue;
                if (message.result) restoreProgramInputs(*message.result, requestMessage);
                publish(*(message.*replyField));
                if (message.kind == MessageKind::Done) return std::move(*(message.*replyField));
            }
        } catch (const Cancelled&) {
            connection_->send({.kind = MessageKind::Cancel});
            throw;
        } catch (const remote::ConnectionLostError&) {
            connection_.reset();
            throw;
        } catch (const std::bad_alloc&) {
            connection_.reset();  // A partly decoded message desynchronizes the codecs.
            throw;
        }
    }

    [[noreturn]] static void throwFailure(const Message& message) {
        if (message.diagnostics.empty() && message.kernels.empty()) throw InputError(message.text);
        throw SourceError(message.text, message.diagnostics, message.kernels);
    }

    RemoteOptions options_;
    std::unique_ptr<remote::RemoteConnection> connection_;
    uint64_t lastJobId_ = 0;
};

}  // namespace

Runner makeRunner(const RemoteOptions& options) {
    if (options.command.empty()) return makeLocalRunner();
    const auto engine = std::make_shared<RemoteEngine>(options);
    return {std::bind_front(&RemoteEngine::getMachine, engine), std::bind_front(&RemoteEngine::run, engine),
            std::bind_front(&RemoteEngine::executeSweep, engine)};
}

}  // namespace launchscope

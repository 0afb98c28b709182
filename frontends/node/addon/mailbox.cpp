#include "mailbox.hpp"

#include <memory>
#include <span>

#include "values.hpp"

namespace halyard::node {

void Letter::add(WGPUStringView text) { values.emplace_back(std::string(text_of(text))); }

void Letter::add(const WGPUCompilationInfo* info) {
  if (info == nullptr) return;
  for (const WGPUCompilationMessage& it : std::span(info->messages, info->messageCount)) {
    add(it.message);
    add(it.type);
    for (const std::uint64_t number : {it.lineNum, it.linePos, it.offset, it.length}) add(number);
  }
}

Mailbox::Mailbox(napi_env env, napi_value receiver) : env_(env) {
  const auto close = [](napi_env, void* mailbox, void*) {
    auto& self = *static_cast<Mailbox*>(mailbox);
    const std::scoped_lock lock(self.mutex_);
    self.channel_ = nullptr;
  };
  check(napi_create_threadsafe_function(env, receiver, nullptr, to_js(env, "WebGPU"), 0, 1, this,
                                        close, this, deliver, &channel_));
  check(napi_unref_threadsafe_function(env, channel_));
}

void Mailbox::listen(WGPUDeviceDescriptor& device, std::uintptr_t token) {
  // NOLINTBEGIN(performance-no-int-to-ptr)
  device.deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowSpontaneous,
                                   callback<false>(WGPUDeviceLostCallback{}), this,
                                   reinterpret_cast<void*>(token)};
  device.uncapturedErrorCallbackInfo = {nullptr, callback<false>(WGPUUncapturedErrorCallback{}),
                                        this, reinterpret_cast<void*>(token + 1)};
  // NOLINTEND(performance-no-int-to-ptr)
}

void Mailbox::keep_alive() {
  if (awaited_++ == 0) napi_ref_threadsafe_function(env_, channel_);
}

void Mailbox::post(Letter letter) {
  const std::scoped_lock lock(mutex_);
  if (channel_ == nullptr) return;
  // An error in a program's last call is still reported.
  if (!letter.keeps_alive && std::this_thread::get_id() == thread_) {
    letter.keeps_alive = true;
    keep_alive();
  }
  auto* const posted = new Letter(std::move(letter));
  if (napi_call_threadsafe_function(channel_, posted, napi_tsfn_nonblocking) != napi_ok) {
    delete posted;
    channel_ = nullptr;
  }
}

void Mailbox::deliver(napi_env env, napi_value receiver, void* mailbox, void* posted) {
  const std::unique_ptr<Letter> letter(static_cast<Letter*>(posted));
  if (env == nullptr) return;  // Node is shutting down.
  auto& self = *static_cast<Mailbox*>(mailbox);
  if (letter->keeps_alive && --self.awaited_ == 0)
    napi_unref_threadsafe_function(env, self.channel_);
  throwing_to_js(env, [&] {
    std::vector<napi_value> arguments;
    arguments.reserve(letter->values.size());
    for (const Letter::Value& value : letter->values)
      arguments.push_back(std::visit([&](const auto& it) { return to_js(env, it); }, value));
    return napi_call_function(env, receiver, receiver, arguments.size(), arguments.data(), nullptr);
  });
}

}  // namespace halyard::node

// The service worker. It only brings the table's tab forward when a notification is tapped.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("notificationclick", event => {
  const page = event.notification.data;
  event.notification.close();
  event.waitUntil(worker.clients.matchAll({type: "window", includeUncontrolled: true})
    .then(async tabs => await tabs.find(tab => tab.url === page)?.focus() ?? worker.clients.openWindow(page)));
});

// Gives each figure a link that saves it as a PNG file, at 300 dots an inch.
document.querySelectorAll("figure").forEach((figure, index) => {
  const image = figure.querySelector("img"), link = document.createElement("a");
  Object.assign(link, { className: "save", textContent: "Save this figure", download: `figure_${index + 1}.png`, href: image.src });
  figure.append(link);
  if (!image.src.startsWith("data:image/svg")) return;
  // This browser supplies the fonts, so it makes the pixels too.
  const whole = new Image();
  whole.src = image.src;
  whole.decode().then(() => {
    const canvas = document.createElement("canvas");
    canvas.width = (whole.naturalWidth * 300) / 96;
    canvas.height = (whole.naturalHeight * 300) / 96;
    canvas.getContext("2d").drawImage(whole, 0, 0, canvas.width, canvas.height);
    link.href = canvas.toDataURL("image/png");
  });
});

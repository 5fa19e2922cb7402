// What a Pi 5's header looks like to a program: its GPIO chip, I2C bus 1, SPI bus 0 and the
// board's revision. Whatever is written to them leaves the machine at once by QEMU's debug port,
// as a kind, a 16-bit length and the bytes.
#include <linux/gpio/driver.h>
#include <linux/i2c.h>
#include <linux/io.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/spi/spi.h>

#define PINS 54
#define DEBUG_PORT 0xe9
#define OLED_ADDRESS 0x3c

static bool low[PINS], is_output[PINS], oled_plugged = true;
static int first_irq;
static DEFINE_MUTEX(port_lock);

static void report(char kind, const void *bytes, u16 length)
{
	mutex_lock(&port_lock);
	outb(kind, DEBUG_PORT);
	outsb(DEBUG_PORT, &length, sizeof(length));
	outsb(DEBUG_PORT, bytes, length);
	mutex_unlock(&port_lock);
}

static int pin_get(struct gpio_chip *chip, unsigned int pin)
{
	return !low[pin];
}

static void pin_set(struct gpio_chip *chip, unsigned int pin, int level)
{
	if (low[pin] != !level)
		report('G', (u8[]){ pin, !!level }, 2);
	low[pin] = !level;
}

static int pin_input(struct gpio_chip *chip, unsigned int pin)
{
	if (is_output[pin])
		pin_set(chip, pin, 0);
	is_output[pin] = false;
	return 0;
}

static int pin_output(struct gpio_chip *chip, unsigned int pin, int level)
{
	is_output[pin] = true;
	low[pin] = level;  // so that it is reported
	pin_set(chip, pin, level);
	return 0;
}

static int pin_direction(struct gpio_chip *chip, unsigned int pin)
{
	return is_output[pin] ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int pin_irq(struct gpio_chip *chip, unsigned int pin)
{
	return first_irq + pin;
}

static struct gpio_chip chip = {
	.label = "pinctrl-rp1", .owner = THIS_MODULE, .base = -1, .ngpio = PINS, .can_sleep = true,
	.get = pin_get, .set = pin_set, .to_irq = pin_irq, .get_direction = pin_direction,
	.direction_input = pin_input, .direction_output = pin_output,
};

// `echo PIN LEVEL > /sys/module/pi_header/parameters/button`
static int drive_button(const char *text, const struct kernel_param *parameter)
{
	unsigned int pin, level;

	if (sscanf(text, "%u %u", &pin, &level) != 2 || pin >= PINS)
		return -EINVAL;
	low[pin] = !level;
	if (irq_has_action(first_irq + pin))
		generic_handle_irq_safe(first_irq + pin);
	return 0;
}

static const struct kernel_param_ops button_ops = { .set = drive_button };
module_param_cb(button, &button_ops, NULL, 0200);
module_param(oled_plugged, bool, 0600);

static int i2c_send(struct i2c_adapter *adapter, struct i2c_msg *messages, int count)
{
	for (int n = 0; n < count; n++) {
		if (!oled_plugged || messages[n].addr != OLED_ADDRESS)
			return -EREMOTEIO;
		report('I', messages[n].buf, messages[n].len);
	}
	return count;
}

static u32 i2c_abilities(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct i2c_algorithm i2c_algorithm = {
	.master_xfer = i2c_send, .functionality = i2c_abilities,
};
static struct i2c_adapter i2c = {
	.owner = THIS_MODULE, .algo = &i2c_algorithm, .name = "header", .nr = 1,
};

static int spi_send(struct spi_controller *bus, struct spi_device *device, struct spi_transfer *sent)
{
	report('S', sent->tx_buf, sent->len);
	return 0;
}

static int show_revision(struct seq_file *file, void *unused)
{
	seq_write(file, "\x00\xc0\x41\x70", 4);
	return 0;
}

static int __init add_header(void)
{
	struct platform_device *parent = platform_device_register_simple("header", -1, NULL, 0);
	struct spi_controller *spi = spi_alloc_master(&parent->dev, 0);
	// spidev binds only to the names of certain chips, and this is one.
	struct spi_board_info lcd = { .modalias = "dh2228fv", .max_speed_hz = 50000000 };

	proc_create_single("linux,revision", 0444,
			   proc_mkdir("system", proc_mkdir("device-tree", NULL)), show_revision);
	first_irq = irq_alloc_descs(-1, 64, PINS, 0);
	for (int irq = first_irq; irq < first_irq + PINS; irq++) {
		irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
		irq_clear_status_flags(irq, IRQ_NOREQUEST);
	}
	spi->bus_num = 0;
	spi->mode_bits = SPI_CPOL | SPI_CPHA;
	spi->transfer_one = spi_send;
	return gpiochip_add_data(&chip, NULL) ?: i2c_add_numbered_adapter(&i2c) ?:
	       spi_register_controller(spi) ?: spi_new_device(spi, &lcd) ? 0 : -ENODEV;
}
module_init(add_header);
MODULE_LICENSE("GPL");
